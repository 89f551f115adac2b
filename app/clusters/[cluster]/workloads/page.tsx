import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Workloads } from "@/components/workloads/workloads";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { workloadsView } from "@/lib/views/pages/workloads";

export const metadata: Metadata = { title: "Workloads" };

export default async function WorkloadsPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame } = await loadPage(props, ["workloads"]);
  return <Workloads {...frame} view={workloadsView(state, query)} />;
}
