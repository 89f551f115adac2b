import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Rebalance } from "@/components/rebalance/rebalance";
import { type ClusterPageProps, loadPage } from "@/lib/server/pages";

export const metadata: Metadata = { title: "Rebalance" };

export default async function RebalancePage(props: ClusterPageProps): Promise<ReactNode> {
  const { query, frame } = await loadPage(props, ["rebalance"], "operator");
  return <Rebalance address={frame.address} page={query.page} />;
}
