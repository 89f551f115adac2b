import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Drafts } from "@/components/plan/drafts";
import { listDrafts } from "@/lib/server/drafts";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { NEWEST_FIRST } from "@/lib/views/api/drafts";
import { tablePageOf } from "@/lib/views/select";

export const metadata: Metadata = { title: "Plan" };

export default async function PlanPage(props: ClusterPageProps): Promise<ReactNode> {
  const { query, frame, service } = await loadPage(props, ["plan"], "whole");
  const drafts = await listDrafts(service, frame.cluster);
  return (
    <Drafts {...frame} view={tablePageOf(drafts, NEWEST_FIRST, query.page, (draft) => draft)} />
  );
}
