import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Activity } from "@/components/activity/activity";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { activityRange, activityView } from "@/lib/views/pages/activity";

export const metadata: Metadata = { title: "Activity" };

export default async function ActivityPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame, now, service } = await loadPage(props, ["activity"]);
  const range = activityRange(state, query.page);
  const entries = await service.store.audit(frame.cluster, range);
  return <Activity {...frame} view={activityView(state, range.page, entries, now)} />;
}
