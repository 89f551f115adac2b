/** Between the state in memory and the records that are stored. */
import type {
  ClusterRecords,
  RecordChanges,
  TableChanges,
  TaskKey,
  TaskRecord,
} from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { eraseNode, rederiveCapacities, writeNode } from "./books/nodes";
import { eraseReservation, writeReservation } from "./books/reservations";
import { writeRole } from "./books/roles";
import { tidyBooks } from "./books/tidy";
import { eraseTask, eraseWorkload, writeTask, writeWorkload } from "./books/workloads";
import { deriveAlike } from "./capacity";
import { tasksOf } from "./read";
import { type ClusterState, emptyState, fork } from "./state";
import type { ReadonlyTable } from "./table";

export function recordsOf(state: ClusterState): ClusterRecords {
  const workloads = state.workloads.values();
  return {
    cluster: state.cluster,
    nodes: state.nodes.values().map(({ record }) => record),
    roles: state.roles.values().flatMap(({ record }) => record ?? []),
    reservations: state.reservations.values().map(({ record }) => record),
    workloads: workloads.map(({ record }) => record),
    tasks: workloads.flatMap(tasksOf),
  };
}

/** Brings a state to the next revision. Totals are worked out again, never copied. */
export function* applyChanges(state: ClusterState, changes: RecordChanges): Steps<ClusterState> {
  const { nodes, roles, reservations, workloads, tasks } = changes;
  const draft = fork(state);
  draft.cluster = changes.cluster;

  // Changed tasks leave first and return last, so that none ever refers to a missing record.
  yield* pace([...tasks.remove, ...tasks.put], (task) => eraseTask(draft, task));
  yield* pace(reservations.remove, (id) => eraseReservation(draft, id));
  yield* pace(workloads.remove, (name) => eraseWorkload(draft, name));
  yield* pace(nodes.remove, (name) => eraseNode(draft, name));
  yield* pace(roles.remove, (path) => writeRole(draft, path, undefined));
  if (!deriveAlike(state.cluster.settings, draft.cluster.settings))
    yield* rederiveCapacities(draft);
  yield* pace(roles.put, (role) => writeRole(draft, role.path, role));
  yield* pace(nodes.put, (node) => writeNode(draft, node));
  yield* pace(workloads.put, (workload) => writeWorkload(draft, workload));
  yield* pace(reservations.put, (reservation) => writeReservation(draft, reservation));
  yield* pace(tasks.put, (task) => writeTask(draft, task));
  yield* tidyBooks(draft);
  return draft;
}

/** The changes that make these records out of an empty cluster. */
export function creationOf(records: ClusterRecords): RecordChanges {
  return {
    cluster: records.cluster,
    nodes: { put: records.nodes, remove: [] },
    roles: { put: records.roles, remove: [] },
    reservations: { put: records.reservations, remove: [] },
    workloads: { put: records.workloads, remove: [] },
    tasks: { put: records.tasks, remove: [] },
  };
}

export function restoreState(records: ClusterRecords): Steps<ClusterState> {
  return applyChanges(emptyState(records.cluster), creationOf(records));
}

function tableChanges<Book extends { record: unknown }>(
  before: ReadonlyTable<Book>,
  after: ReadonlyTable<Book>,
): TableChanges<NonNullable<Book["record"]>> {
  const put: NonNullable<Book["record"]>[] = [];
  const remove: string[] = [];
  for (const difference of after.differencesFrom(before)) {
    const record = difference.after?.record;
    if (record === difference.before?.record) continue;
    if (record) put.push(record);
    else remove.push(difference.key);
  }
  return { put, remove };
}

export interface TaskChange {
  readonly before: TaskRecord | undefined;
  readonly after: TaskRecord | undefined;
}

export function taskChanges(before: ClusterState, after: ClusterState): TaskChange[] {
  const changes: TaskChange[] = [];
  for (const difference of after.workloads.differencesFrom(before.workloads)) {
    const [old, slots] = [difference.before?.slots ?? [], difference.after?.slots ?? []];
    for (let index = 0; index < Math.max(old.length, slots.length); index++) {
      if (old[index] !== slots[index]) changes.push({ before: old[index], after: slots[index] });
    }
  }
  return changes;
}

export function changesBetween(
  before: ClusterState,
  after: ClusterState,
  tasks: readonly TaskChange[],
): RecordChanges {
  const put: TaskRecord[] = [];
  const remove: TaskKey[] = [];
  for (const { before: old, after: task } of tasks) {
    if (task) put.push(task);
    else if (old) remove.push({ workload: old.workload, index: old.index });
  }
  return {
    cluster: after.cluster,
    nodes: tableChanges(before.nodes, after.nodes),
    roles: tableChanges(before.roles, after.roles),
    reservations: tableChanges(before.reservations, after.reservations),
    workloads: tableChanges(before.workloads, after.workloads),
    tasks: { put, remove },
  };
}
