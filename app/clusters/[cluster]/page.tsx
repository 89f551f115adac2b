import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Overview } from "@/components/overview/overview";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { overviewView } from "@/lib/views/pages/overview";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, frame, now } = await loadPage(props, []);
  return <Overview cluster={frame.cluster} view={overviewView(state, now)} />;
}
