/** What each list may be asked. Validation, the API's description, the command and the pages' exports all go by this. */
import type { Parameters } from "./paths";
import { resourceNameProblem } from "./resources";

export interface ListTerms {
  readonly filters: readonly string[];
  /** `.RESOURCE` stands for any resource's name. */
  readonly sorts?: readonly string[];
  /** `:KEY` stands for any label's key. */
  readonly groups?: readonly string[];
}

export const LABEL_GROUP = "label:";

const NODES = {
  filters: [
    "q",
    "node",
    "state",
    "role",
    "workload",
    "finding",
    "nodeType",
    "constraint",
    "tolerations",
    "fits",
  ],
  // With no resource, `requested` and `limits` go by the fullest.
  sorts: [
    "name",
    "tasks",
    "requested",
    "requested.RESOURCE",
    "limits",
    "limits.RESOURCE",
    "free.RESOURCE",
  ],
  groups: ["state", "faultDomain", "upgradeDomain", "nodeType", `${LABEL_GROUP}KEY`],
} as const;

const OF_WORK = ["q", "workload", "role", "node", "status", "scheduler"] as const;
const TASKS = { filters: OF_WORK, sorts: ["workload", "index", "node"] } as const;

export const LIST_TERMS = {
  nodes: NODES,
  bursts: NODES,
  roles: {
    filters: ["q", "role", "status"],
    sorts: ["weight", "running", "pending", "limit", "consumed.RESOURCE"],
  },
  shares: { filters: ["q", "role", "resource"] },
  reservations: {
    filters: ["q", "id", "role", "node"],
    sorts: ["id", "node", "role", "expiresAt", "idle.RESOURCE"],
  },
  workloads: {
    filters: OF_WORK,
    sorts: ["name", "role", "running", "pending", "requests.RESOURCE"],
    groups: ["scheduler"],
  },
  tasks: TASKS,
  limits: TASKS,
  use: { filters: [...OF_WORK, "oversized"], sorts: ["name", "used.RESOURCE", "unused.RESOURCE"] },
  schedulers: { filters: ["q", "scheduler", "role"] },
  findings: { filters: ["q", "finding"] },
} as const satisfies Record<string, ListTerms>;

export type ListName = keyof typeof LIST_TERMS;

export function isSortOf(sorts: readonly string[], sort: string): boolean {
  const [column = "", ...rest] = sort.replace(/^-/, "").split(".");
  if (rest.length === 0) return sorts.includes(column);
  return sorts.includes(`${column}.RESOURCE`) && !resourceNameProblem(rest.join("."));
}

export function isGroupOf(groups: readonly string[], group: string): boolean {
  const isLabel = group.startsWith(LABEL_GROUP) && group !== LABEL_GROUP;
  return groups.includes(isLabel ? `${LABEL_GROUP}KEY` : group);
}

/** Those of a page's parameters that the list's route takes. */
export function heededBy(list: ListName, parameters: Parameters): Parameters {
  const { filters, sorts = [], groups = [] }: ListTerms = LIST_TERMS[list];
  const heeded = Object.entries(parameters).filter(([name, value]) => {
    if (name === "sort") return isSortOf(sorts, String(value));
    return name === "group" ? isGroupOf(groups, String(value)) : filters.includes(name);
  });
  return Object.fromEntries(heeded);
}
