/** How tasks come, stop and go when their workload or node is edited. */
import { addAmounts, type Amounts, amountsFrom, isNothing } from "@/lib/model/amounts";
import { LIMITS } from "@/lib/model/limits";
import type { Draw, TaskRecord, TaskSpec } from "@/lib/model/records";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { pace, type Steps } from "@/lib/model/steps";
import { eraseTask, TaskWriter, writeTask, writeTasks } from "../books/tasks";
import { isSameSpec } from "../charges";
import { NO_DRAWS } from "../placement/fit";
import { taskCounts } from "../read";
import type { WorkloadBook } from "../state";
import { taskSpecOf } from "../task-spec";
import { type Editing, requireAtMost } from "./edit";

/** The spec for a further task of the workload: the very object that the others have, if any. */
export function currentSpec({ record, slots }: WorkloadBook): TaskSpec {
  const [wanted, last] = [taskSpecOf(record), slots.at(-1)?.spec];
  return last && isSameSpec(last, wanted) ? last : wanted;
}

/** The heir's draws, with the CPU and memory that the host drew. */
function inheritDraws(heir: TaskRecord, host: TaskRecord): Draw[] {
  const draws = new Map<string, Amounts>(heir.draws.map((one) => [one.reservation, one.amounts]));
  for (const { reservation, amounts } of host.draws) {
    const ofProcess = amountsFrom(GOVERNED_RESOURCES, (resource) => amounts[resource]);
    if (isNothing(ofProcess)) continue;
    draws.set(reservation, addAmounts(draws.get(reservation) ?? {}, ofProcess));
  }
  return [...draws].map(([reservation, amounts]) => ({ reservation, amounts }));
}

/** For a task that has left its node: a process that still has guests passes its charge to the first. */
export function bequeath(
  { draft, processes }: Pick<Editing, "draft" | "processes">,
  host: TaskRecord,
): { before: TaskRecord; after: TaskRecord } | undefined {
  const heir = host.node === null || host.guest ? undefined : processes.first(host.node, host.spec);
  if (!heir) return undefined;
  const after = { ...heir, guest: false, draws: inheritDraws(heir, host) };
  writeTask(draft, after);
  return { before: heir, after };
}

/** Takes tasks off their nodes. */
function* vacate(
  editing: Editing,
  tasks: readonly TaskRecord[],
  leaving: Steps<void>,
): Steps<void> {
  yield* leaving;
  yield* pace(tasks, (host) => bequeath(editing, host));
}

export function endTasks(editing: Editing, tasks: readonly TaskRecord[]): Steps<void> {
  return vacate(
    editing,
    tasks,
    pace(tasks, (task) => eraseTask(editing.draft, task)),
  );
}

function* asPending(
  tasks: readonly TaskRecord[],
  now: number,
  spec?: TaskSpec,
): Generator<TaskRecord> {
  for (const task of tasks) {
    yield {
      ...task,
      spec: spec ?? task.spec,
      node: null,
      draws: NO_DRAWS,
      guest: false,
      submittedAt: task.node === null ? task.submittedAt : now,
      startedAt: null,
    };
  }
}

/** Makes tasks pending again, with a new spec if one is given. They keep their turn, and their wait starts now. */
export function sendBack(
  editing: Editing,
  tasks: readonly TaskRecord[],
  spec?: TaskSpec,
): Steps<void> {
  return vacate(editing, tasks, writeTasks(editing.draft, asPending(tasks, editing.now, spec)));
}

/** Adds pending tasks at the lowest free indexes: `count` of them, or one for each of `pins`. */
export function* submitTasks(
  editing: Editing,
  workload: string,
  spec: TaskSpec,
  wanted: number | readonly string[],
): Steps<void> {
  const { draft, now } = editing;
  const count = typeof wanted === "number" ? wanted : wanted.length;
  if (count === 0) return;
  const { running, pending } = taskCounts(draft);
  requireAtMost(running + pending + count, LIMITS.tasks, "tasks in a cluster", "replicas");

  const submission = draft.cluster.lastSubmission + 1;
  draft.cluster = { ...draft.cluster, lastSubmission: submission };
  editing.submissions.set(spec.role, editing.command);
  const book = draft.workloads.edit(workload);
  const { slots } = book;
  const writer = new TaskWriter(draft, workload, spec);
  const pins = typeof wanted === "number" ? new Array<null>(count).fill(null) : wanted;
  let index =
    book.running + book.pending === slots.length ? slots.length : slots.indexOf(undefined);
  yield* pace<string | null>(pins, (pinnedTo) => {
    while (slots[index]) index++;
    writer.write({
      workload,
      index,
      submission,
      spec,
      node: null,
      pinnedTo,
      draws: NO_DRAWS,
      guest: false,
      submittedAt: now,
      startedAt: null,
    });
  });
  writer.close();
}
