import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { ClusterList } from "@/components/shell/cluster-list";
import { clusterPath } from "@/lib/model/paths";
import { loadClusters } from "@/lib/server/pages";
import { clusterItem } from "@/lib/views/api/cluster";
import { byName } from "@/lib/views/pages/shell";

export default async function HomePage(): Promise<ReactNode> {
  const clusters = await loadClusters();
  const [only] = clusters;
  if (only && clusters.length === 1) redirect(clusterPath(only.cluster.id));
  return <ClusterList clusters={clusters.map(clusterItem).sort(byName)} />;
}
