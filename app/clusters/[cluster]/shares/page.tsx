import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Shares } from "@/components/shares/shares";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { sharesView } from "@/lib/views/pages/shares";

export const metadata: Metadata = { title: "Shares" };

export default async function SharesPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame } = await loadPage(props, ["shares"]);
  return <Shares {...frame} view={sharesView(state, query)} />;
}
