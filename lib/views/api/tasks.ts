import { isPrimary, partitionOf } from "@/lib/engine/partitions";
import type { ClusterState, WorkloadBook } from "@/lib/engine/state";
import { publicAmounts } from "@/lib/model/amounts";
import type { TaskRecord } from "@/lib/model/records";
import { isoTime, type Listing, nameKey } from "../listing";
import { type Filter, sortOf } from "../query";
import { firstRows, type SortKey } from "../select";
import type { TaskItem } from "./schemas";
import { workloadsPassing } from "./workloads";

export type Replica = Pick<TaskItem, "partition" | "primary">;

/** Its place in a workload that has partitions or primaries. */
export function replicaOf(state: ClusterState, { workload, index, pinnedTo }: TaskRecord): Replica {
  const record = state.workloads.get(workload)?.record;
  return {
    partition: record?.partitions && pinnedTo === null ? partitionOf(record, index) : undefined,
    primary: record?.primaryRequests && isPrimary(record, index),
  };
}

export function listTasks(state: ClusterState, filter: Filter): Listing<TaskRecord, TaskItem> {
  const { node, status } = filter;
  const { column, descending } = sortOf(filter);
  const reversed = descending ? 0 : undefined;
  const workloads = workloadsPassing(state, filter);
  const passes = (task: TaskRecord | undefined): task is TaskRecord =>
    task !== undefined &&
    (!node || task.node === node) &&
    (!status || (status === "waiting") === (task.node === null));
  const tasksIn = (books: readonly WorkloadBook[]): TaskRecord[] => {
    const tasks: TaskRecord[] = [];
    for (const { slots } of books) for (const task of slots) if (passes(task)) tasks.push(task);
    return tasks;
  };
  let rows: TaskRecord[] | undefined;

  /** Each workload gives at least one row, except perhaps the one in which the cursor is. */
  const byWorkload = (count: number, after: SortKey | undefined): TaskRecord[] => {
    // With a second member, the cursor's own workload comes after its name alone.
    const keyOf = ({ record }: WorkloadBook): SortKey => [nameKey(record), 0];
    const listed = workloads.filter(({ slots }) => slots.some(passes));
    return tasksIn(firstRows(listed, { keyOf, reversed }, count + 1, after?.slice(0, 1)));
  };

  // The tasks of a workload mostly come together.
  let last = { name: "", key: "" };
  const workloadKey = (name: string): string => {
    if (name !== last.name)
      last = { name, key: nameKey(state.workloads.get(name)?.record ?? { name }) };
    return last.key;
  };
  const keyOf = (task: TaskRecord): SortKey => {
    const workload = workloadKey(task.workload);
    if (column === "node") {
      const host = state.nodes.get(task.node ?? "");
      return [host ? nameKey(host.record) : "", workload, task.index];
    }
    return column === "index" ? [task.index, workload] : [workload, task.index];
  };
  const startedAt = (task: TaskRecord): string | null =>
    isoTime(task.startedAt ?? undefined) ?? null;
  return {
    get rows() {
      return (rows ??= tasksIn(workloads));
    },
    ordering: { keyOf, reversed },
    shortlist: column === "node" || column === "index" ? undefined : byWorkload,
    itemOf: (task) => ({
      workload: task.workload,
      index: task.index,
      node: task.node,
      role: task.spec.role,
      ...replicaOf(state, task),
      requests: publicAmounts(task.spec.requests),
      ports: task.spec.ports,
      submittedAt: new Date(task.submittedAt).toISOString(),
      startedAt: startedAt(task),
    }),
    columns: () => [
      ["workload", ({ workload }) => workload],
      ["index", ({ index }) => index],
      ["role", ({ spec }) => spec.role],
      ["node", (task) => task.node],
      ["submitted", ({ submittedAt }) => new Date(submittedAt).toISOString()],
      ["started", startedAt],
    ],
  };
}
