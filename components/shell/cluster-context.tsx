"use client";

import { createContext, type ReactNode, use } from "react";
import type { ShellView } from "@/lib/views/pages/shell";

const ClusterContext = createContext<ShellView | undefined>(undefined);

export function ClusterProvider({
  cluster,
  children,
}: {
  cluster: ShellView;
  children: ReactNode;
}): ReactNode {
  return <ClusterContext value={cluster}>{children}</ClusterContext>;
}

export function useCluster(): ShellView {
  const cluster = use(ClusterContext);
  if (!cluster) throw new Error("This component belongs on a cluster's page");
  return cluster;
}
