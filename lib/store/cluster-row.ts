import type { ClusterRecord } from "@/lib/model/records";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import type { Session } from "./database";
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

/** Locks the cluster's row, which keeps out its deletion and its other writers. False if there is none. */
export async function holdCluster(session: Session, id: string): Promise<boolean> {
  return (
    (await session.$executeRaw`UPDATE clusters SET revision = revision WHERE id = ${id}`) === 1
  );
}
