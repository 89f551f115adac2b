import type { CommandOf } from "@/lib/model/commands";
import { withoutUnset } from "@/lib/model/equal";
import { LIMITS } from "@/lib/model/limits";
import {
  EVERY_NODE,
  runsNothing,
  type TaskRecord,
  type TaskSpec,
  type WorkloadRecord,
} from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { pace, type Steps } from "@/lib/model/steps";
import { writeTask } from "../books/tasks";
import { eraseWorkload, writeWorkload } from "../books/workloads";
import { isSameSpec, placesAlike } from "../charges";
import { hasReplicaSets, isPrimary } from "../partitions";
import { mayUse, seatOn } from "../placement/fit";
import { tasksOf } from "../read";
import { primarySpecOf, taskSpecOf } from "../task-spec";
import { type Editing, nodeNamed, requireAtMost, taskNamed, workloadNamed } from "./edit";
import { coverNodes } from "./every-node";
import { requireFreePorts } from "./holders";
import { currentSpec, endTasks, sendBack, submitTasks } from "./tasks";
import { requireRulesKept, requireSoundWorkload, requireWholeSets } from "./workload-checks";
import { asPods, workloadRecordOf } from "./workload-record";

/** Gives the tasks that spec, and returns the object for further ones to share. */
function* respecify(
  editing: Editing,
  tasks: readonly TaskRecord[],
  wanted: TaskSpec,
): Steps<TaskSpec> {
  const { draft } = editing;
  const specs = [...new Set(tasks.map((task) => task.spec))];
  const same = new Set(specs.filter((one) => isSameSpec(one, wanted)));
  const [spec = wanted] = same;
  const staying = new Set(specs.filter((one) => placesAlike(one, spec)));
  const changed = tasks.filter((task) => !same.has(task.spec));
  const leaving = changed.filter((task) => !staying.has(task.spec));
  yield* pace(changed, (task) => {
    if (staying.has(task.spec)) writeTask(draft, { ...task, spec });
  });
  yield* sendBack(editing, leaving, spec);
  if (leaving.length > 0) editing.submissions.set(spec.role, editing.command);
  return spec;
}

/** Returns the spec for further tasks that are not primaries. */
function* respecifyAll(editing: Editing, record: WorkloadRecord, spec: TaskSpec): Steps<TaskSpec> {
  const tasksThatAre = (primary: boolean): TaskRecord[] =>
    tasksOf(editing.draft.workloads.get(record.name)).filter(
      ({ index }) => isPrimary(record, index) === primary,
    );
  if (record.primaryRequests) yield* respecify(editing, tasksThatAre(true), primarySpecOf(record));
  return yield* respecify(editing, tasksThatAre(false), spec);
}

/** Drops pending tasks first, then those of the highest index. */
function scaleDown(editing: Editing, name: string, replicas: number): Steps<void> {
  const { slots, running, pending } = workloadNamed(editing.draft, name);
  let pendingToGo = Math.min(pending, running + pending - replicas);
  let runningToGo = running - replicas;
  const surplus: TaskRecord[] = [];
  for (let index = slots.length - 1; index >= 0 && (pendingToGo > 0 || runningToGo > 0); index--) {
    const task = slots[index];
    if (task && (task.node === null ? pendingToGo-- : runningToGo--) > 0) surplus.push(task);
  }
  return endTasks(editing, surplus);
}

/** Stores the record, and ends the tasks for which it has no place. */
function* storeAndTrim(editing: Editing, record: WorkloadRecord): Steps<void> {
  const { name, replicas } = record;
  if (replicas !== EVERY_NODE) {
    requireAtMost(replicas, LIMITS.replicas, "replicas of a workload", "replicas");
  }
  requireWholeSets(record);
  const old = editing.draft.workloads.get(name);
  if (old && (old.record.replicas === EVERY_NODE) !== (replicas === EVERY_NODE)) {
    yield* endTasks(editing, tasksOf(old));
  } else if (old && replicas !== EVERY_NODE && hasReplicaSets(record)) {
    yield* endTasks(
      editing,
      tasksOf(old).filter(({ index }) => index >= replicas),
    );
  } else if (old && replicas !== EVERY_NODE) {
    yield* scaleDown(editing, name, replicas);
  }
  writeWorkload(editing.draft, record);
}

function* submitMissing(editing: Editing, name: string, spec: TaskSpec): Steps<void> {
  const { record, slots, running, pending } = workloadNamed(editing.draft, name);
  if (record.replicas === EVERY_NODE) return yield* coverNodes(editing, name, spec);
  const missing = record.replicas - running - pending;
  let primaries = 0;
  if (record.primaryRequests && missing > 0) {
    for (let index = 0; isPrimary(record, index); index++) if (!slots[index]) primaries++;
    yield* submitTasks(editing, name, primarySpecOf(record), primaries);
  }
  yield* submitTasks(editing, name, spec, missing - primaries);
}

/** Books the workload's tasks on a node without asking for room. Two tasks cannot share a port. */
function* recordOn(editing: Editing, workload: string, name: string): Steps<void> {
  const { draft, now, processes } = editing;
  const { state } = nodeNamed(draft, name).record;
  if (runsNothing(state)) {
    const message = `${workload} cannot be running on ${name}, which is ${state}.`;
    throw new Refusal("node-state", message, { field: "node" });
  }
  const elsewhere = tasksOf(draft.workloads.get(workload)).filter(({ node }) => node !== name);
  yield* sendBack(
    editing,
    elsewhere.filter(({ node }) => node !== null),
  );
  yield* pace(elsewhere, (task) => {
    const { spec } = task;
    const node = nodeNamed(draft, name);
    requireFreePorts(editing, node, spec.ports, (reservation) => mayUse(spec, reservation));
    const { draws, guest } = seatOn(draft, node, spec, processes.first(name, spec) !== undefined);
    writeTask(draft, { ...task, node: name, draws, guest, startedAt: now });
    processes.note(name, task);
  });
}

/** A file often has thousands of workloads in a few sizes, so each size is worked out once. */
function soundSpecOf({ specs }: Editing, record: WorkloadRecord): TaskSpec {
  const key = JSON.stringify({ ...record, name: undefined, replicas: undefined });
  let spec = specs.get(key);
  if (!spec) {
    spec = taskSpecOf(record);
    requireSoundWorkload(record, spec);
    specs.set(key, spec);
  }
  return spec;
}

export function* putWorkload(editing: Editing, command: CommandOf<"putWorkload">): Steps<void> {
  const record = asPods(editing.draft, workloadRecordOf(command));
  const spec = soundSpecOf(editing, record);
  if (command.node !== undefined && record.replicas === EVERY_NODE) {
    const message = `${record.name} runs on every node, so it cannot name one.`;
    throw new Refusal("invalid", message, { field: "node" });
  }
  if (command.node === undefined) requireRulesKept(editing.draft, record);
  const submitted = editing.submissions.get(record.role);
  const isNew = !editing.draft.workloads.get(record.name);
  yield* storeAndTrim(editing, record);
  const shared = isNew ? spec : yield* respecifyAll(editing, record, spec);
  yield* submitMissing(editing, record.name, shared);
  if (command.node === undefined) return;
  yield* recordOn(editing, record.name, command.node);
  // Work that already runs is a fact, which no limit can refuse.
  if (submitted === undefined) editing.submissions.delete(record.role);
  else editing.submissions.set(record.role, submitted);
}

export function* scaleWorkload(editing: Editing, command: CommandOf<"scaleWorkload">): Steps<void> {
  const workload = workloadNamed(editing.draft, command.workload);
  const spec = currentSpec(workload);
  const record = { ...workload.record, replicas: command.replicas };
  requireRulesKept(editing.draft, record);
  yield* storeAndTrim(editing, record);
  yield* submitMissing(editing, command.workload, spec);
}

export function setUpgrading({ draft }: Editing, command: CommandOf<"setUpgrading">): void {
  const { record } = workloadNamed(draft, command.workload);
  writeWorkload(draft, withoutUnset({ ...record, upgrading: command.upgrading || undefined }));
}

export function* removeWorkload(
  editing: Editing,
  command: CommandOf<"removeWorkload">,
): Steps<void> {
  yield* endTasks(editing, tasksOf(workloadNamed(editing.draft, command.workload)));
  eraseWorkload(editing.draft, command.workload);
}

export function* finishTask(editing: Editing, command: CommandOf<"finishTask">): Steps<void> {
  const { draft } = editing;
  const { record } = workloadNamed(draft, command.workload);
  const task = taskNamed(draft, command);
  if (record.replicas === EVERY_NODE) {
    const message = `${record.name} keeps a task on every node, so one cannot finish. Drain its node, or remove the workload.`;
    throw new Refusal("every-node", message, { field: "workload" });
  }
  if (hasReplicaSets(record)) {
    const message = `${record.name} keeps whole replica sets, so one task cannot finish. Scale it instead.`;
    throw new Refusal("replica-sets", message, { field: "workload" });
  }
  yield* endTasks(editing, [task]);
  writeWorkload(draft, { ...record, replicas: record.replicas - 1 });
}
