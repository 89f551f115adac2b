/** Clusters as the CSV files that a person would upload. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeCsv } from "@/lib/model/csv-writing";
import type { CsvKind } from "@/lib/model/imports";
import type { LargeCluster } from "./large-cluster";

export type ClusterFiles = Partial<Record<CsvKind, string>>;

type Cell = string | number | undefined;

const RESOURCES = ["cpu", "memory", "gpu"];

function csv(header: string[], rows: Cell[][]): string {
  return writeCsv(
    header,
    rows.map((row) => row.map((cell) => cell ?? null)),
  );
}

function cells(amounts: Record<string, Cell> | undefined): Cell[] {
  return RESOURCES.map((resource) => amounts?.[resource]);
}

function headers(side: string): string[] {
  return RESOURCES.map((resource) => `${resource}_${side}`);
}

export function filesOf({
  nodes,
  weights,
  quotas,
  reservations,
  workloads,
}: LargeCluster): ClusterFiles {
  const weightOf = new Map(weights.map(({ role, weight }) => [role, weight ?? undefined]));
  const quotaOf = new Map(quotas.map((quota) => [quota.role, quota]));
  return {
    nodes: csv(
      ["name", ...RESOURCES, "fault_domain", "upgrade_domain", "label:machine"],
      nodes.map((node) => [
        node.name,
        ...cells(node.capacity),
        node.faultDomain,
        node.upgradeDomain,
        node.labels?.machine,
      ]),
    ),
    roles: csv(
      ["role", "weight", ...headers("guarantee"), ...headers("limit")],
      [...new Set([...weightOf.keys(), ...quotaOf.keys()])].map((role) => [
        role,
        weightOf.get(role),
        ...cells(quotaOf.get(role)?.guarantee),
        ...cells(quotaOf.get(role)?.limit),
      ]),
    ),
    ...(reservations.length > 0 && {
      reservations: csv(
        ["node", "role", ...RESOURCES],
        reservations.map(({ node, role, resources }) => [node, role, ...cells(resources)]),
      ),
    }),
    workloads: csv(
      ["name", "role", "replicas", ...RESOURCES, ...headers("limit")],
      workloads.map((one) => [
        one.name,
        one.role,
        one.replicas,
        ...cells(one.requests),
        ...cells(one.limits),
      ]),
    ),
  };
}

/** Alibaba's cluster-trace-gpu-v2023, from the corpus folder. */
export function openbFiles(): { nodes: string; workloads: string } {
  const folder = join(process.env.APPORTION_CORPUS || "../shared/data", "openb");
  const read = (name: string): string => readFileSync(join(folder, name), "utf8");
  return {
    nodes: read("openb_node_list_all_node.csv"),
    workloads: read("openb_pod_list_default.csv"),
  };
}
