/** How tasks come, stop and go when their workload or node is edited. */
import { addAmounts, type Amounts, amountsFrom, isNothing } from "@/lib/model/amounts";
import { LIMITS } from "@/lib/model/limits";
import { compareText } from "@/lib/model/order";
import type { Draw, TaskKey, TaskRecord, TaskSpec } from "@/lib/model/records";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { pace, type Steps } from "@/lib/model/steps";
import { eraseTask, writeTask } from "../books/workloads";
import { processKeyOf } from "../charges";
import { NO_DRAWS } from "../placement/fit";
import { taskCounts } from "../read";
import type { Draft, NodeBook } from "../state";
import { type Editing, requireAtMost } from "./edit";

export function compareTasks(one: TaskKey, two: TaskKey): number {
  return compareText(one.workload, two.workload) || one.index - two.index;
}

/** The tasks on the node that run in the same process as one of this spec would. */
export function processMates(node: NodeBook | undefined, spec: TaskSpec): TaskRecord[] {
  const process = processKeyOf(spec);
  if (process === undefined || !node) return [];
  return [...node.tasks].filter((task) => processKeyOf(task.spec) === process);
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

/** Takes tasks off their nodes. A process that still has guests passes its charge to the first. */
function* vacate(
  draft: Draft,
  tasks: readonly TaskRecord[],
  leave: (task: TaskRecord) => void,
): Steps<void> {
  yield* pace(tasks, leave);
  for (const host of tasks) {
    if (host.node === null || host.guest) continue;
    const [heir] = processMates(draft.nodes.get(host.node), host.spec).sort(compareTasks);
    if (heir) writeTask(draft, { ...heir, guest: false, draws: inheritDraws(heir, host) });
  }
}

export function endTasks(draft: Draft, tasks: readonly TaskRecord[]): Steps<void> {
  return vacate(draft, tasks, (task) => eraseTask(draft, task));
}

/** Makes tasks pending again, with a new spec if one is given. They keep their turn. */
export function sendBack(draft: Draft, tasks: readonly TaskRecord[], spec?: TaskSpec): Steps<void> {
  return vacate(draft, tasks, (task) =>
    writeTask(draft, {
      ...task,
      spec: spec ?? task.spec,
      node: null,
      draws: NO_DRAWS,
      guest: false,
      startedAt: null,
    }),
  );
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
  const { slots } = draft.workloads.edit(workload);
  const pins = typeof wanted === "number" ? new Array<null>(count).fill(null) : wanted;
  let index = 0;
  yield* pace<string | null>(pins, (pinnedTo) => {
    while (slots[index]) index++;
    writeTask(draft, {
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
}
