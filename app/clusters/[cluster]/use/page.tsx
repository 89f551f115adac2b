import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MeasuredUse } from "@/components/use/measured-use";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { measuredUseView } from "@/lib/views/pages/use";

export const metadata: Metadata = { title: "Use" };

export default async function UsePage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame } = await loadPage(props, ["use"]);
  return <MeasuredUse {...frame} view={measuredUseView(state, query)} />;
}
