import { isPrimary, partitionOf } from "@/lib/engine/partitions";
import type { ClusterState } from "@/lib/engine/state";
import { publicAmounts } from "@/lib/model/amounts";
import type { TaskRecord } from "@/lib/model/records";
import { isoTime, type Listing, nameKey } from "../listing";
import { type Filter, sortOf } from "../query";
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

  const rows: TaskRecord[] = [];
  const workloadKeys = new Map<string, string>();
  for (const { record, slots } of workloadsPassing(state, filter)) {
    workloadKeys.set(record.name, nameKey(record));
    for (const task of slots) {
      if (!task || (node && task.node !== node)) continue;
      if (!status || (status === "waiting") === (task.node === null)) rows.push(task);
    }
  }
  const keyOf = (task: TaskRecord): (string | number)[] => {
    const workload = workloadKeys.get(task.workload) ?? "";
    if (column === "node") {
      const host = state.nodes.get(task.node ?? "");
      return [host ? nameKey(host.record) : "", workload, task.index];
    }
    return column === "index" ? [task.index, workload] : [workload, task.index];
  };
  const startedAt = (task: TaskRecord): string | null =>
    isoTime(task.startedAt ?? undefined) ?? null;
  return {
    rows,
    ordering: { keyOf, reversed: descending ? 0 : undefined },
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
