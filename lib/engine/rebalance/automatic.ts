/** The short rebalance that follows an edit when `autoRebalance` is on. */
import type { TaskKey } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { ProcessRoster } from "../commands/processes";
import { taskAt, taskCounts } from "../read";
import type { ClusterState, Draft } from "../state";
import { Board } from "./board";
import { Budget } from "./budget";
import { retakeCensus, returnCensus } from "./census";
import { Metric } from "./metrics";
import { Mover } from "./mover";
import { search } from "./search";
import type { Rebalancing } from "./shift";
import { suspectsOn } from "./troubles";

/** The larger a cluster, the more a move costs to verify and store, and the less effort it gets. */
const EFFORT = { most: 3_000_000, least: 8_000, timesSize: 1_200_000_000, repairs: 500_000 };
/** Past this many tasks with rules, only those that the edit bears on are checked. */
const MOST_CHECKED = 5_000;

/** The workloads that the edit changed, or that run on a node whose record it changed. */
function touchedBy(base: ClusterState, state: ClusterState): Set<string> {
  const touched = new Set(state.workloads.differencesFrom(base.workloads).map(({ key }) => key));
  for (const { before, after } of state.nodes.eachDifferenceFrom(base.nodes)) {
    if (before?.record !== after?.record)
      for (const task of after?.tasks ?? []) touched.add(task.workload);
  }
  return touched;
}

function* suspectsAfter(base: ClusterState, board: Board): Steps<Set<string>> {
  const { state } = board;
  const suspects = yield* suspectsOn(board);
  if (state.cluster.settings !== base.cluster.settings) return suspects;
  let tasks = 0;
  for (const name of suspects) {
    if ((tasks += state.workloads.get(name)?.running ?? 0) <= MOST_CHECKED) continue;
    return new Set([...touchedBy(base, state)].filter((touched) => suspects.has(touched)));
  }
  return suspects;
}

/** A task that this plan has only just placed does not move: it starts somewhere else. */
export function isUnstartedIn(edited: ClusterState, task: TaskKey): boolean {
  return taskAt(edited, task)?.node === null;
}

/**
 * Packing only ever empties a node, and balancing never takes up an empty one for what is packed.
 * So neither undoes the other, within a plan or from one edit to the next.
 * Tidying aside, the draft's nodes may afterwards be changed only in a fork.
 */
export function* rebalanceByItself(
  base: ClusterState,
  edited: ClusterState,
  draft: Draft,
  now: number,
): Steps<Rebalancing> {
  const census = yield* retakeCensus(draft);
  const board = yield* Board.of(draft, census);
  const bench = { draft, now, processes: new ProcessRoster(draft), rebalancings: [] };
  const size = board.nodes + taskCounts(draft).running;
  const goal = Math.max(EFFORT.least, Math.min(EFFORT.most, EFFORT.timesSize / size));
  const budget = new Budget({ goal, repairs: Math.max(goal, EFFORT.repairs) });
  const mover = new Mover(bench, board, budget, Infinity);
  const metrics = board.resources
    .map((_, column) => new Metric(board, column))
    .filter(({ settings }) => settings.weight > 0);
  const defragment = metrics.filter(({ settings }) => settings.defragment);
  const evened = metrics.filter(({ settings }) => !settings.defragment);
  const packsEverything = evened.length === 0 && defragment.length > 0;
  const balance = packsEverything ? [] : [...evened, new Metric(board, board.countColumn)];
  const rebalancing = yield* search(mover, {
    metrics: { balance, defragment },
    keptPacked: defragment,
    packsEverything,
    force: false,
    squeezes: false,
    suspects: yield* suspectsAfter(base, board),
    isUnstarted: (piece) => isUnstartedIn(edited, piece),
  });
  returnCensus(draft, census);
  return rebalancing;
}
