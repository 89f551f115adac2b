/** The lists that `get` prints. Each is named as its route is. */
import { csvLines } from "@/lib/model/csv-writing";
import { LIST_TERMS } from "@/lib/model/lists";
import type { ClusterItem } from "@/lib/views/api/schemas";
import * as columns from "./columns";
import type { FilterName } from "./list-filters";
import type { Column } from "./table";

export interface List<Item = never> {
  readonly name: string;
  readonly description: string;
  readonly example: string;
  readonly columns: (items: readonly Item[]) => Column<Item>[];
  readonly filters?: readonly FilterName[];
  readonly sorts?: readonly string[];
  /** Only where the server writes no CSV. */
  readonly csv?: (items: readonly Item[]) => string;
}

/** With the mark that the server's CSV starts with, for Excel. */
function csvOf<Item>(chosen: readonly Column<Item>[], items: readonly Item[]): string {
  const headers = chosen.map(({ header }) => header.toLowerCase());
  const rows = items.map((item) => chosen.map(({ cellOf }) => cellOf(item) ?? null));
  return `\uFEFF${csvLines([headers, ...rows])}`;
}

export const CLUSTERS: List<ClusterItem> = {
  name: "clusters",
  description: "every cluster, with its totals",
  example: "--json",
  columns: columns.clusterColumns,
  // The columns of resources are left out: they are text, in units that vary.
  csv: (items) => csvOf(columns.clusterColumns([]), items),
};

function list<Item>(definition: List<Item>): List {
  return definition as unknown as List;
}

export const LISTS: readonly List[] = [
  list(CLUSTERS),
  list({
    name: "nodes",
    description: "nodes, and how much of each is requested",
    example: "--state active --sort -requested.cpu --limit 10",
    columns: columns.nodeColumns,
    filters: ["search", "node", "state", "role", "workload", "finding"],
    sorts: LIST_TERMS.nodes.sorts,
  }),
  list({
    name: "roles",
    description: "roles and their quotas; figures cover the subtree",
    example: "--pending",
    columns: columns.roleColumns,
    filters: ["search", "role", "pending"],
    sorts: LIST_TERMS.roles.sorts,
  }),
  list({
    name: "shares",
    description: "what each role is due of one resource",
    example: "--resource memory",
    columns: columns.shareColumns,
    filters: ["role", "resource"],
  }),
  list({
    name: "reservations",
    description: "room that is set aside for a role",
    example: "--sort -idle.cpu",
    columns: columns.reservationColumns,
    filters: ["search", "id", "role", "node"],
    sorts: LIST_TERMS.reservations.sorts,
  }),
  list({
    name: "workloads",
    description: "workloads, with their requests and limits",
    example: "--role web --pending",
    columns: columns.workloadColumns,
    filters: ["search", "workload", "role", "node", "running", "pending"],
    sorts: LIST_TERMS.workloads.sorts,
  }),
  list({
    name: "tasks",
    description: "each replica, and where it runs",
    example: "--node node-7 --csv",
    columns: columns.taskColumns,
    filters: ["search", "workload", "role", "node", "running", "pending"],
    sorts: LIST_TERMS.tasks.sorts,
  }),
  list({
    name: "findings",
    description: "what needs attention, the worst first",
    example: "--limit 5",
    columns: columns.findingColumns,
    filters: ["search", "finding"],
  }),
  list({
    name: "audit",
    description: "who changed what, the newest first",
    example: "--limit 20",
    columns: columns.auditColumns,
    csv: (items) => csvOf(columns.auditColumns(), items),
  }),
];
