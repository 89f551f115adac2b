import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Overview } from "@/components/overview/overview";
import { readHistory } from "@/lib/server/history";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { periodIn } from "@/lib/views/api/history";
import { overviewView } from "@/lib/views/pages/overview";

export const metadata: Metadata = { title: "Overview" };

export default async function OverviewPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, frame, now, service } = await loadPage(props, []);
  const history = await readHistory(
    service,
    frame.cluster,
    periodIn(frame.address.parameters, now),
  );
  return <Overview {...frame} view={overviewView(state, now)} history={history} />;
}
