import type { ClusterRecord } from "@/lib/model/records";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import type { Cluster } from "./generated/sqlite/client";

export function toClusterRow({ id, incarnation, revision, ...rest }: ClusterRecord): Cluster {
  return { id, incarnation, revision, document: JSON.stringify(rest) };
}

export function fromClusterRow({ document, ...version }: Cluster): ClusterRecord {
  return withDefaultSettings({ ...(JSON.parse(document) as ClusterRecord), ...version });
}

/** A setting added since the cluster was stored takes its default. */
export function withDefaultSettings(cluster: ClusterRecord): ClusterRecord {
  return { ...cluster, settings: { ...DEFAULT_SETTINGS, ...cluster.settings } };
}
