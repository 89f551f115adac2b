/** Between the state in memory and the records that are stored. */
import type { Effects } from "@/lib/model/audit";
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
import { eraseTask, writeTasks } from "./books/tasks";
import { tidyBooks } from "./books/tidy";
import { eraseWorkload, writeWorkload } from "./books/workloads";
import { deriveAlike } from "./capacity";
import { findEffects } from "./effects";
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
  yield* pace(tasks.remove, (task) => eraseTask(draft, task));
  if (state.workloads.size > 0) yield* pace(tasks.put, (task) => eraseTask(draft, task));
  yield* pace(reservations.remove, (id) => eraseReservation(draft, id));
  yield* pace(workloads.remove, (name) => eraseWorkload(draft, name));
  yield* pace(roles.remove, (path) => writeRole(draft, path, undefined));
  if (!deriveAlike(state.cluster.settings, draft.cluster.settings))
    yield* rederiveCapacities(draft);
  yield* pace(roles.put, (role) => writeRole(draft, role.path, role));
  yield* pace(nodes.put, (node) => writeNode(draft, node));
  yield* pace(workloads.put, (workload) => writeWorkload(draft, workload));
  yield* pace(reservations.put, (reservation) => writeReservation(draft, reservation));
  // After the reservations, since one may have moved off a node that is going.
  yield* pace(nodes.remove, (name) => eraseNode(draft, name));
  yield* writeTasks(draft, tasks.put);
  yield* tidyBooks(draft);
  return draft;
}

/** The changes that make these records out of an empty cluster. */
function creationOf(records: ClusterRecords): RecordChanges {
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

function* tableChanges<Book extends { record: unknown }>(
  before: ReadonlyTable<Book>,
  after: ReadonlyTable<Book>,
): Steps<TableChanges<NonNullable<Book["record"]>>> {
  const put: NonNullable<Book["record"]>[] = [];
  const remove: string[] = [];
  yield* pace(after.eachDifferenceFrom(before), (difference) => {
    const record = difference.after?.record;
    if (record === difference.before?.record) return;
    if (record) put.push(record);
    else remove.push(difference.key);
  });
  return { put, remove };
}

export interface TaskChange {
  readonly before: TaskRecord | undefined;
  readonly after: TaskRecord | undefined;
}

/** The changes of one workload come together. */
export function* findTaskChanges(before: ClusterState, after: ClusterState): Steps<TaskChange[]> {
  const changes: TaskChange[] = [];
  yield* pace(after.workloads.eachDifferenceFrom(before.workloads), (difference) => {
    const [old, slots] = [difference.before?.slots ?? [], difference.after?.slots ?? []];
    for (let index = 0; index < Math.max(old.length, slots.length); index++) {
      if (old[index] !== slots[index]) changes.push({ before: old[index], after: slots[index] });
    }
  });
  return changes;
}

function* findChanges(
  before: ClusterState,
  after: ClusterState,
  tasks: readonly TaskChange[],
): Steps<RecordChanges> {
  const put: TaskRecord[] = [];
  const remove: TaskKey[] = [];
  yield* pace(tasks, ({ before: old, after: task }) => {
    if (task) put.push(task);
    else if (old) remove.push({ workload: old.workload, index: old.index });
  });
  return {
    cluster: after.cluster,
    nodes: yield* tableChanges(before.nodes, after.nodes),
    roles: yield* tableChanges(before.roles, after.roles),
    reservations: yield* tableChanges(before.reservations, after.reservations),
    workloads: yield* tableChanges(before.workloads, after.workloads),
    tasks: { put, remove },
  };
}

/** What takes one state to the other, and what that does to the running tasks. */
export function* compareStates(
  before: ClusterState,
  after: ClusterState,
): Steps<{ changes: RecordChanges; effects: Effects }> {
  const tasks = yield* findTaskChanges(before, after);
  return { changes: yield* findChanges(before, after, tasks), effects: yield* findEffects(tasks) };
}
