import { isPrimary, partitionOf } from "@/lib/engine/partitions";
import type { ClusterState } from "@/lib/engine/state";
import { publicAmounts } from "@/lib/model/amounts";
import type { TaskRecord } from "@/lib/model/records";
import { isoTime, type Listing } from "../listing";
import type { Filter } from "../query";
import type { TaskItem } from "./schemas";
import { taskOrdering, taskShortlist } from "./task-order";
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
  const workloads = workloadsPassing(state, filter);
  const passes = (task: TaskRecord | undefined): task is TaskRecord =>
    task !== undefined &&
    (!node || task.node === node) &&
    (!status || (status === "pending") === (task.node === null));
  let rows: TaskRecord[] | undefined;
  const allRows = (): TaskRecord[] => {
    const tasks: TaskRecord[] = [];
    for (const { slots } of workloads) for (const task of slots) if (passes(task)) tasks.push(task);
    return tasks;
  };
  const startedAt = (task: TaskRecord): string | null =>
    isoTime(task.startedAt ?? undefined) ?? null;
  return {
    get rows() {
      return (rows ??= allRows());
    },
    ordering: taskOrdering(state, filter),
    shortlist: taskShortlist(state, filter, workloads, passes),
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
