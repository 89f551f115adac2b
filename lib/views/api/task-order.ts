/** The orders of tasks, and a way to one page of them that keys far fewer than all. */
import type { ClusterState, WorkloadBook } from "@/lib/engine/state";
import { firstRows, type Ordering, type SortKey } from "@/lib/model/first-rows";
import type { TaskRecord } from "@/lib/model/records";
import { nameKey } from "../listing";
import { type Filter, sortOf } from "../query";

/** Whether a slot holds a task that is listed. */
type Passes = (task: TaskRecord | undefined) => task is TaskRecord;

/** The slots whose tasks share the first member of their sort key. */
interface Group {
  readonly first: string | number;
  readonly slots: readonly (TaskRecord | undefined)[];
}

function hostKey(state: ClusterState, node: string | null): string {
  const host = node === null ? undefined : state.nodes.get(node);
  return host ? nameKey(host.record) : "";
}

export function taskOrdering(state: ClusterState, filter: Filter): Ordering<TaskRecord> {
  const { column, descending } = sortOf(filter);
  // The tasks of a workload mostly come together.
  let [name, workload] = ["", ""];
  const keyOf = (task: TaskRecord): SortKey => {
    if (task.workload !== name) {
      name = task.workload;
      workload = nameKey(state.workloads.get(name)?.record ?? { name });
    }
    if (column === "node") return [hostKey(state, task.node), workload, task.index];
    return column === "index" ? [task.index, workload] : [workload, task.index];
  };
  return { keyOf, reversed: descending ? 0 : undefined };
}

function groupsBy<Shared>(
  workloads: readonly WorkloadBook[],
  passes: Passes,
  sharedOf: (task: TaskRecord, index: number) => Shared,
  firstOf: (shared: Shared) => Group["first"],
): Group[] {
  const groups = new Map<Shared, TaskRecord[]>();
  for (const { slots } of workloads) {
    slots.forEach((task, index) => {
      if (!passes(task)) return;
      const shared = sharedOf(task, index);
      if (!groups.get(shared)?.push(task)) groups.set(shared, [task]);
    });
  }
  return Array.from(groups, ([shared, slots]) => ({ first: firstOf(shared), slots }));
}

/** Each has a task that passes. */
function groupsOf(
  state: ClusterState,
  column: string,
  workloads: readonly WorkloadBook[],
  passes: Passes,
): Group[] {
  if (column === "index") return groupsBy(workloads, passes, (_, index) => index, Number);
  if (column === "node") {
    return groupsBy(
      workloads,
      passes,
      ({ node }) => node,
      (node) => hostKey(state, node),
    );
  }
  return workloads
    .filter(({ slots }) => slots.some(passes))
    .map(({ record, slots }) => ({ first: nameKey(record), slots }));
}

/** Whole groups, among which are the first `count` tasks past the key `after`. */
export function taskShortlist(
  state: ClusterState,
  filter: Filter,
  workloads: readonly WorkloadBook[],
  passes: Passes,
): (count: number, after: SortKey | undefined) => TaskRecord[] {
  const { column, descending } = sortOf(filter);
  // With a second member, the cursor's own group comes after its first member alone.
  const keyOf = ({ first }: Group): SortKey => [first, 0];
  const ordering = { keyOf, reversed: descending ? 0 : undefined };
  return (count, after) => {
    const groups = groupsOf(state, column, workloads, passes);
    const tasks: TaskRecord[] = [];
    // The first group may lie wholly before the cursor, and so does not count.
    let enough = Infinity;
    for (const { slots } of firstRows(groups, ordering, count + 1, after?.slice(0, 1))) {
      for (const task of slots) if (passes(task)) tasks.push(task);
      enough = Math.min(enough, tasks.length + count);
      if (tasks.length >= enough) break;
    }
    return tasks;
  };
}
