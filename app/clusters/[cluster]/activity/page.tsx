import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Activity } from "@/components/activity/activity";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { readTrail } from "@/lib/server/trail";
import { activityView, ENTRIES_PER_PAGE } from "@/lib/views/pages/activity";

export const metadata: Metadata = { title: "Activity" };

export default async function ActivityPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, frame, now, service } = await loadPage(props, ["activity"]);
  const before = Math.trunc(Number(frame.address.parameters.before)) || undefined;
  const trail = await readTrail(service, frame.cluster, before, ENTRIES_PER_PAGE);
  return <Activity {...frame} view={activityView(state, trail, now)} />;
}
