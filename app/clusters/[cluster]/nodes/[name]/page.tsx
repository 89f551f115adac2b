import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { NodeDetail } from "@/components/nodes/node";
import { type ClusterPageProps, loadPage, nameIn } from "@/lib/server/pages";
import { nodeView } from "@/lib/views/pages/node";

type Props = ClusterPageProps<{ name: string }>;

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: (await props.params).name };
}

export default async function NodePage(props: Props): Promise<ReactNode> {
  const name = await nameIn(props);
  const { state, query, frame } = await loadPage(props, ["nodes", name]);
  return <NodeDetail {...frame} view={nodeView(state, name, query) ?? notFound()} />;
}
