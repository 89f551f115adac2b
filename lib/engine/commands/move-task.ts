import type { CommandOf } from "@/lib/model/commands";
import { Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { writeTask } from "../books/tasks";
import { Examiner } from "../explain/examiner";
import { describeMiss } from "../explain/misses";
import { keepsSlacks, slacksOf } from "../rebalance/slacks";
import { type Editing, nodeNamed, refreshCapacities, taskNamed } from "./edit";
import { sendBack } from "./tasks";

export function* moveTask(editing: Editing, command: CommandOf<"moveTask">): Steps<void> {
  const { draft, now, processes } = editing;
  const task = taskNamed(draft, command);
  const { name } = nodeNamed(draft, command.node).record;
  const title = `Task ${task.index} of ${task.workload}`;
  if (task.node === null)
    throw new Refusal("not-running", `${title} is not running.`, { field: "index" });
  if (task.node === name) return;
  if (task.spec.traits?.bound)
    throw new Refusal("no-room", `${title} belongs to its node, and cannot move.`, {
      field: "node",
    });
  yield* refreshCapacities(editing);

  const slacks = slacksOf(draft, task.spec);
  yield* sendBack(editing, [task]);
  const verdict = new Examiner(draft, task, processes).verdictOn(nodeNamed(draft, name));
  if (!verdict.seat || verdict.failed) {
    const message = `${title} cannot go to ${name}, which ${describeMiss(draft, task, verdict, editing.sight)}.`;
    throw new Refusal("no-room", message, { field: "node" });
  }
  const { draws, guest } = verdict.seat;
  writeTask(draft, { ...task, node: name, draws, guest, startedAt: now });
  processes.note(name, task);
  if (keepsSlacks(slacks, slacksOf(draft, task.spec))) return;
  const message = `On ${name}, ${task.workload} would take room that a limit or a guarantee keeps from it.`;
  throw new Refusal("quota-limit", message, { field: "node" });
}
