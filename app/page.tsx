import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { ClusterList } from "@/components/shell/cluster-list";
import { loadService } from "@/lib/server/pages";
import { clusterItem } from "@/lib/views/api/cluster";
import { homeOf } from "@/lib/views/links";
import { byName } from "@/lib/views/pages/shell";

export default async function HomePage(): Promise<ReactNode> {
  const service = await loadService();
  const clusters = await service.all();
  const [only] = clusters;
  if (only && clusters.length === 1) redirect(homeOf(only));
  return <ClusterList caller={service.caller} clusters={clusters.map(clusterItem).sort(byName)} />;
}
