/** What a rebalance repairs: overfull nodes, and tasks that stand where a rule forbids. */
import { compareText } from "@/lib/model/order";
import type { Repair } from "@/lib/model/rebalancing";
import type { NodeRecord, TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { mayStayOn, meetsConstraint } from "../eligibility";
import type { Layouts } from "../layouts";
import { keepsApart } from "../partitions";
import { isTied, tasksOf } from "../read";
import type { WorkloadBook } from "../state";
import { Selection } from "../table";
import type { Board, Load } from "./board";

/** By column, how much would have to leave the node. Undefined if nothing. */
export function excessOn(board: Board, node: number): Load | undefined {
  const excess = [...board.excess.subarray(node * board.width, (node + 1) * board.width)];
  return excess.some(Boolean) ? excess : undefined;
}

export function overfullNodes({ excess, width }: Board): number[] {
  const overfull = new Set<number>();
  for (let cell = 0; cell < excess.length; cell++) {
    if (excess[cell] !== 0) overfull.add(Math.floor(cell / width));
  }
  return [...overfull];
}

const CROWDINGS = {
  node: "same-node",
  spread: "spread",
  fault: "fault-domain",
  upgrade: "upgrade-domain",
} as const;

/** The hardest rule that a task is part of breaking where it runs. */
export function breachOf(board: Board, layouts: Layouts, task: TaskRecord): Repair | undefined {
  if (task.node === null || isTied(task)) return undefined;
  const node: NodeRecord = board.book(board.numberOf(task.node)).record;
  if (!mayStayOn(task.spec, node)) return meetsConstraint(task.spec, node) ? "taint" : "constraint";
  const crowding = keepsApart(task.spec) ? layouts.of(task)?.breachOn(node) : undefined;
  return crowding && CROWDINGS[crowding];
}

const RULED = new Selection(({ record, running }: WorkloadBook) =>
  running > 0 && (record.constraint !== undefined || keepsApart(record)) ? [record.name] : [],
);

/** The workloads that have a rule to break, or a task on a node that evicts. In no order. */
export function* suspectsOn(board: Board): Steps<Set<string>> {
  const suspects = new Set(yield* board.state.workloads.select(RULED));
  yield* pace(board.evicting, (node) => {
    for (const { workload } of board.book(node).tasks) suspects.add(workload);
  });
  return suspects;
}

/** By workload, and the highest index first, so that a primary is the last of its partition to go. */
export function* misplacedTasks(
  board: Board,
  layouts: Layouts,
  workloads: Iterable<string>,
): Steps<TaskRecord[]> {
  const misplaced: TaskRecord[] = [];
  for (const workload of workloads) {
    yield* pace(tasksOf(board.state.workloads.get(workload)), (task) => {
      if (breachOf(board, layouts, task)) misplaced.push(task);
    });
    yield;
  }
  return misplaced.sort(
    (one, two) => compareText(one.workload, two.workload) || two.index - one.index,
  );
}
