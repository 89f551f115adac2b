import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Findings } from "@/components/overview/findings";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";
import { findingsView } from "@/lib/views/pages/findings";

export const metadata: Metadata = { title: "Findings" };

export default async function FindingsPage(props: ClusterPageProps): Promise<ReactNode> {
  const { state, query, frame, now } = await loadPage(props, ["findings"]);
  return <Findings {...frame} view={findingsView(state, query, now)} />;
}
