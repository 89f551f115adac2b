import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Nodes } from "@/components/nodes/nodes";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { nodesView } from "@/lib/views/pages/nodes";

export const metadata: Metadata = { title: "Nodes" };

export default async function NodesPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame } = await loadPage(props, ["nodes"]);
  return <Nodes {...frame} view={nodesView(state, query)} />;
}
