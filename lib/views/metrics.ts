/** The clusters as Prometheus series. docs/monitoring.md lists them. */
import { queuesOf } from "@/lib/engine/queues";
import {
  clusterAccount,
  consumed,
  countedAgainstLimit,
  namedRoles,
  resourceNames,
  roleAccount,
  taskCounts,
  weightOf,
} from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { toPublic } from "@/lib/model/amounts";
import { NODE_STATES } from "@/lib/model/records";
import { isBytes } from "@/lib/model/resources";
import { pace, type Steps } from "@/lib/model/steps";
import { clusterUse } from "./api/cluster";
import { behind } from "./seen";

const UNITS = "in cores, bytes of memory and disk, or units of another resource";

/** By name, its help and its labels. */
export const SERIES = {
  cluster_nodes: ["Nodes in each state.", "cluster", "state"],
  cluster_tasks: ["Tasks running and pending.", "cluster", "status"],
  cluster_capacity: [`The capacity of all nodes, ${UNITS}.`, "cluster", "resource"],
  cluster_requested: [`What running tasks request, ${UNITS}.`, "cluster", "resource"],
  cluster_reserved: [`What is set aside, used or idle, ${UNITS}.`, "cluster", "resource"],
  cluster_free: [`Unreserved room on active nodes, ${UNITS}.`, "cluster", "resource"],
  cluster_owed: [`What guarantees are still owed, ${UNITS}.`, "cluster", "resource"],
  cluster_revision: ["The number of changes so far.", "cluster"],
  cluster_refreshed_timestamp_seconds: ["When an observed cluster was last refreshed.", "cluster"],
  role_consumed: [
    `Requests and idle reservations of the role's subtree, ${UNITS}.`,
    "cluster",
    "role",
    "resource",
  ],
  role_guarantee: [`The role's guarantee, ${UNITS}.`, "cluster", "role", "resource"],
  role_limit: [`The role's limit, ${UNITS}.`, "cluster", "role", "resource"],
  role_limit_used_ratio: ["How much of a limit above 0 is used.", "cluster", "role", "resource"],
  role_weight: ["The role's weight among its siblings.", "cluster", "role"],
  role_running_tasks: ["Running tasks of the role's subtree.", "cluster", "role"],
  role_pending_tasks: ["Pending tasks of the role's subtree.", "cluster", "role"],
  role_oldest_wait_seconds: ["How long the longest waiting of them has waited.", "cluster", "role"],
  database_up: ["1 while the database answers."],
  event_streams: ["Open event streams."],
  heap_used_bytes: ["The server's heap in use."],
  heap_limit_bytes: ["The most that its heap may grow to."],
  resident_memory_bytes: ["The server's resident memory."],
  start_time_seconds: ["When the server started."],
} as const satisfies Record<string, readonly [help: string, ...labels: string[]]>;

export type SetSeries = (name: keyof typeof SERIES, value: number, ...labels: string[]) => void;

/** What is unset or unlimited has no series. */
export function* measureCluster(state: ClusterState, now: number, set: SetSeries): Steps<void> {
  const { id, revision, mirror } = state.cluster;
  const [resources, nodes, queues] = [
    resourceNames(state),
    state.nodes.values(),
    yield* queuesOf(behind(state).whole),
  ];
  const setAmount = (
    name: keyof typeof SERIES,
    amount: number,
    resource: string,
    ...role: string[]
  ): void => {
    if (amount < Infinity)
      set(
        name,
        toPublic(resource, amount) * (isBytes(resource) ? 2 ** 20 : 1),
        id,
        ...role,
        resource,
      );
  };
  for (const one of NODE_STATES)
    set("cluster_nodes", nodes.filter(({ record }) => record.state === one).length, id, one);
  for (const [status, count] of Object.entries(taskCounts(state)))
    set("cluster_tasks", count, id, status);
  set("cluster_revision", revision, id);
  if (mirror) set("cluster_refreshed_timestamp_seconds", mirror.at / 1000, id);
  for (const resource of resources) {
    const use = clusterUse(state, resource);
    for (const what of ["capacity", "requested", "reserved", "free"] as const)
      setAmount(`cluster_${what}`, use[what], resource);
    setAmount("cluster_owed", clusterAccount(state, resource).owedToChildren, resource);
  }
  yield* pace(namedRoles(state), (role) => {
    const { path } = role;
    set("role_weight", weightOf(role), id, path);
    set("role_running_tasks", role.running, id, path);
    set("role_pending_tasks", role.pending, id, path);
    set(
      "role_oldest_wait_seconds",
      Math.max(0, now - (queues.get(path)?.since ?? now)) / 1000,
      id,
      path,
    );
    for (const resource of resources) {
      const account = roleAccount(role, resource);
      setAmount("role_consumed", consumed(account), resource, path);
      setAmount("role_limit", account.limit, resource, path);
      if (account.guarantee > 0) setAmount("role_guarantee", account.guarantee, resource, path);
      if (account.limit === 0 || account.limit === Infinity) continue;
      set(
        "role_limit_used_ratio",
        countedAgainstLimit(state, account) / account.limit,
        id,
        path,
        resource,
      );
    }
  });
}
