import { NO_AMOUNTS } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import { LIMITS } from "@/lib/model/limits";
import { NO_PORTS } from "@/lib/model/ports";
import { EVERY_NODE, type TaskSpec, type WorkloadRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { eraseWorkload, writeTask, writeWorkload } from "../books/workloads";
import { placesAlike } from "../charges";
import { mayUse, seatOn } from "../placement/fit";
import { tasksOf } from "../read";
import { taskSpecOf } from "../task-spec";
import { type Editing, nodeNamed, requireAtMost, withoutUnset, workloadNamed } from "./edit";
import { coverNodes } from "./every-node";
import { requireFreePorts } from "./holders";
import { endTasks, processMates, sendBack, submitTasks } from "./tasks";
import { requireSoundWorkload } from "./workload-checks";

/** Gives the workload's tasks its spec, and returns the object that they now share. */
function* respecify(editing: Editing, name: string, wanted: TaskSpec): Steps<TaskSpec> {
  const { draft } = editing;
  const tasks = tasksOf(draft.workloads.get(name));
  const specs = [...new Set(tasks.map((task) => task.spec))];
  const spec = specs.find((one) => JSON.stringify(one) === JSON.stringify(wanted)) ?? wanted;
  const staying = new Set(specs.filter((one) => placesAlike(one, spec)));
  const changed = tasks.filter((task) => task.spec !== spec);
  const leaving = changed.filter((task) => !staying.has(task.spec));
  yield* pace(changed, (task) => {
    if (staying.has(task.spec)) writeTask(draft, { ...task, spec });
  });
  yield* sendBack(draft, leaving, spec);
  if (leaving.length > 0) editing.submissions.set(spec.role, editing.command);
  return spec;
}

/** Drops pending tasks first, then those of the highest index. */
function scaleDown({ draft }: Editing, name: string, replicas: number): Steps<void> {
  const tasks = tasksOf(draft.workloads.get(name));
  if (tasks.length > replicas) {
    tasks.sort((one, two) => Number(one.node === null) - Number(two.node === null));
  }
  return endTasks(draft, tasks.slice(replicas));
}

/** Stores the record, and brings its tasks into line with it. */
function* reconcile(editing: Editing, record: WorkloadRecord, wanted: TaskSpec): Steps<void> {
  const { draft } = editing;
  const { name, replicas } = record;
  const old = draft.workloads.get(name);
  if (old && (old.record.replicas === EVERY_NODE) !== (replicas === EVERY_NODE)) {
    yield* endTasks(draft, tasksOf(old));
  }
  writeWorkload(draft, record);
  if (replicas === EVERY_NODE) {
    return yield* coverNodes(editing, name, yield* respecify(editing, name, wanted));
  }
  requireAtMost(replicas, LIMITS.replicas, "replicas of a workload", "replicas");
  if (old) yield* scaleDown(editing, name, replicas);
  const spec = old ? yield* respecify(editing, name, wanted) : wanted;
  const { running, pending } = workloadNamed(draft, name);
  yield* submitTasks(editing, name, spec, replicas - running - pending);
}

/** Books the workload's tasks on a node without asking for room. Two tasks cannot share a port. */
function* recordOn({ draft, now }: Editing, workload: string, name: string): Steps<void> {
  const { state } = nodeNamed(draft, name).record;
  if (state === "drained" || state === "down") {
    const message = `${workload} cannot be running on ${name}, which is ${state}.`;
    throw new Refusal("node-state", message, { field: "node" });
  }
  const elsewhere = tasksOf(draft.workloads.get(workload)).filter(({ node }) => node !== name);
  yield* sendBack(
    draft,
    elsewhere.filter(({ node }) => node !== null),
  );
  let guest = elsewhere[0] && processMates(draft.nodes.get(name), elsewhere[0].spec).length > 0;
  yield* pace(elsewhere, (task) => {
    const { spec } = task;
    const node = nodeNamed(draft, name);
    requireFreePorts(draft, node, spec.ports, (reservation) => mayUse(spec, reservation));
    const seat = seatOn(draft, node, spec, guest ?? false);
    writeTask(draft, { ...task, node: name, draws: seat.draws, guest: seat.guest, startedAt: now });
    guest = spec.process !== undefined;
  });
}

export function* putWorkload(editing: Editing, command: CommandOf<"putWorkload">): Steps<void> {
  const record: WorkloadRecord = withoutUnset({
    name: command.name,
    role: command.role ?? DEFAULT_ROLE,
    replicas: command.replicas ?? 1,
    requests: command.requests ?? NO_AMOUNTS,
    limits: command.limits ?? NO_AMOUNTS,
    containers: (command.containers ?? []).map(({ name, cpuShares, requests, limits }) =>
      withoutUnset({ name, cpuShares, requests: requests ?? {}, limits: limits ?? {} }),
    ),
    ports: command.ports ?? NO_PORTS,
    process: command.process,
    acceptedRoles: command.acceptedRoles && [...new Set(command.acceptedRoles)].sort(),
  });
  const spec = taskSpecOf(record);
  requireSoundWorkload(record, spec);
  if (command.node !== undefined && record.replicas === EVERY_NODE) {
    const message = `${record.name} runs on every node, so it cannot name one.`;
    throw new Refusal("invalid", message, { field: "node" });
  }
  const submitted = editing.submissions.get(record.role);
  yield* reconcile(editing, record, spec);
  if (command.node === undefined) return;
  yield* recordOn(editing, record.name, command.node);
  // Work that already runs is a fact, which no limit can refuse.
  if (submitted === undefined) editing.submissions.delete(record.role);
  else editing.submissions.set(record.role, submitted);
}

export function scaleWorkload(editing: Editing, command: CommandOf<"scaleWorkload">): Steps<void> {
  const { record } = workloadNamed(editing.draft, command.workload);
  return reconcile(editing, { ...record, replicas: command.replicas }, taskSpecOf(record));
}

export function* removeWorkload(
  { draft }: Editing,
  command: CommandOf<"removeWorkload">,
): Steps<void> {
  yield* endTasks(draft, tasksOf(workloadNamed(draft, command.workload)));
  eraseWorkload(draft, command.workload);
}

export function* finishTask({ draft }: Editing, command: CommandOf<"finishTask">): Steps<void> {
  const { record, slots } = workloadNamed(draft, command.workload);
  const task = slots[command.index];
  if (!task) {
    const message = `${record.name} has no task ${command.index}.`;
    throw new Refusal("not-found", message, { field: "index" });
  }
  if (record.replicas === EVERY_NODE) {
    const message = `${record.name} keeps a task on every node, so one cannot finish. Drain its node, or remove the workload.`;
    throw new Refusal("every-node", message, { field: "workload" });
  }
  yield* endTasks(draft, [task]);
  writeWorkload(draft, { ...record, replicas: record.replicas - 1 });
}
