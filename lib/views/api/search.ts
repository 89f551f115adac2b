/** The roles, workloads, nodes and clusters whose names best match some text. */
import { z } from "zod";
import { namedRoles } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { firstRows } from "@/lib/model/first-rows";
import { counted, formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { NodeRecord, RoleRecord, WorkloadRecord } from "@/lib/model/records";
import { type Match, matcherFor, MATCHES, SEARCHED_KINDS } from "@/lib/model/search";
import { covers } from "@/lib/model/sight";
import { behind } from "../seen";

const MOST_HITS = 100;

export const searchQuerySchema = z.object({
  q: z
    .string()
    .max(LIMITS.textLength)
    .default("")
    .describe("Words that a name must hold, in any case and order."),
  kind: z.enum(SEARCHED_KINDS).optional().describe("Only this kind."),
  limit: z.coerce.number().int().min(1).max(MOST_HITS).default(20),
});
export type SearchQuery = z.output<typeof searchQuerySchema>;

export const searchSchema = z
  .object({
    items: z.array(
      z.object({
        kind: z.enum(SEARCHED_KINDS),
        name: z.string().describe("A role's path, and a cluster's id."),
        match: z.enum(MATCHES).describe("`word`: each word starts a part of the name."),
        detail: z.string().describe("A few words on its state."),
        record: z
          .looseObject({})
          .optional()
          .describe(
            "What is stored, as an export holds it: in millionths of a core and thousandths of any other unit.",
          ),
      }),
    ),
    total: z.int().describe("All that match, of which `items` are the best."),
  })
  .meta({ id: "Search" });

/** A form that edits a record starts from `record`. */
type Subject = { readonly detail: string } & (
  | { readonly kind: "role"; readonly record?: RoleRecord }
  | { readonly kind: "workload"; readonly record: WorkloadRecord }
  | { readonly kind: "node"; readonly record: NodeRecord }
  | { readonly kind: "cluster" }
);

export type Hit = Subject & { readonly name: string; readonly match: Match };

export interface Search {
  readonly items: Hit[];
  readonly total: number;
}

function workOf({ running, pending }: { running: number; pending: number }): string {
  return `${formatNumber(running)} running${pending > 0 ? `, ${formatNumber(pending)} waiting` : ""}`;
}

/** `state` and `clusters` are as the caller may see them, and so hold no name that must not be found. */
export function searchOf(
  state: ClusterState,
  clusters: readonly ClusterState[],
  { q, kind: only, limit }: SearchQuery,
): Search {
  const matchOf = matcherFor(q);
  const best: Hit[] = [];
  let total = 0;
  function look<Row>(
    kind: Hit["kind"],
    rows: readonly Row[],
    nameOf: (row: Row) => string,
    describe: (row: Row) => Subject,
    aliasOf?: (row: Row) => string,
  ): void {
    if (only && only !== kind) return;
    const found: { row: Row; name: string; match: Match }[] = [];
    for (const row of rows) {
      const name = nameOf(row);
      const match = matchOf(name) ?? (aliasOf && matchOf(aliasOf(row)));
      if (match) found.push({ row, name, match });
    }
    total += found.length;
    // The shorter name is the closer match, which also puts node-2 before node-10.
    const first = firstRows(
      found,
      { keyOf: ({ match, name }) => [MATCHES.indexOf(match), name.length, name] },
      limit,
    );
    best.push(...first.map(({ row, name, match }) => ({ ...describe(row), name, match })));
  }

  look(
    "role",
    namedRoles(state),
    ({ path }) => path,
    (role) => ({
      kind: "role",
      detail: workOf(role),
      record: covers(behind(state).sight, role.path) ? role.record : undefined,
    }),
  );
  look(
    "workload",
    state.workloads.values(),
    ({ record }) => record.name,
    ({ record, ...work }) => ({
      kind: "workload",
      detail: `${record.role} · ${workOf(work)}`,
      record,
    }),
  );
  look(
    "node",
    state.nodes.values(),
    ({ record }) => record.name,
    ({ record, tasks }) => ({
      kind: "node",
      detail: `${record.state} · ${counted(tasks.size, "task")}`,
      record,
    }),
  );
  look(
    "cluster",
    clusters,
    ({ cluster }) => cluster.id,
    ({ cluster, nodes }) => ({
      kind: "cluster",
      detail: `${cluster.name} · ${counted(nodes.size, "node")}`,
    }),
    ({ cluster }) => cluster.name,
  );
  best.sort((one, two) => MATCHES.indexOf(one.match) - MATCHES.indexOf(two.match));
  return { items: best.slice(0, limit), total };
}
