import type { CommandOf } from "@/lib/model/commands";
import { listed } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { type Editing, refreshCapacities, requireAtMost } from "../commands/edit";
import { resourceNames } from "../read";
import { Board } from "./board";
import { Budget } from "./budget";
import { takeCensus } from "./census";
import { Metric } from "./metrics";
import { Mover } from "./mover";
import { type Aim, search } from "./search";
import { survey } from "./survey";
import { suspectsOn } from "./troubles";

/** A few seconds' worth. Balancing gets less, since its list more often has to be shortened after. */
const EFFORT = { repairs: 100_000_000, balance: 40_000_000, defragment: 60_000_000 };

type Choice = Pick<Aim, "metrics" | "keptPacked" | "packsEverything">;

function chooseMetrics(board: Board, { goal, resources }: CommandOf<"rebalance">): Choice {
  const all = board.resources.map((_, column) => new Metric(board, column));
  const marked = all.filter(({ settings }) => settings.defragment);
  const named = resources && all.filter(({ resource }) => resources.includes(resource as string));
  const weighted = all.filter(({ settings }) => settings.weight > 0);
  if (goal === "defragment") {
    const { metrics } = board.state.cluster.settings;
    const anyMarked = Object.values(metrics).some(({ defragment }) => defragment);
    const defragment = named ?? (anyMarked ? marked : weighted);
    const packsEverything =
      weighted.every((metric) => defragment.includes(metric)) &&
      (defragment.length > 0 || all.length === 0);
    return { metrics: { balance: [], defragment }, keptPacked: [], packsEverything };
  }
  const evened = named ?? weighted.filter((metric) => !marked.includes(metric));
  const evensCounts = !named && (evened.length > 0 || marked.length === 0);
  const balance = evensCounts ? [...evened, new Metric(board, board.countColumn)] : evened;
  const keptPacked = marked.filter((metric) => !evened.includes(metric));
  return { metrics: { balance, defragment: [] }, keptPacked, packsEverything: false };
}

export function* rebalance(editing: Editing, command: CommandOf<"rebalance">): Steps<void> {
  const { draft, rebalancings } = editing;
  const { goal, resources = [], maxMoves = Infinity, force = false } = command;
  requireAtMost(rebalancings.length + 1, LIMITS.rebalancesPerBatch, "rebalances in a batch");
  yield* refreshCapacities(editing);
  const known = resourceNames(draft);
  const unknown = resources.find((resource) => !known.includes(resource));
  if (unknown !== undefined) {
    const message = `The cluster has no resource "${unknown}"; it has ${listed(known)}.`;
    throw new Refusal("not-found", message, { field: "resources" });
  }

  const board = yield* Board.of(draft, yield* takeCensus(draft));
  const budget = new Budget({ repairs: EFFORT.repairs, goal: EFFORT[goal] });
  const mover = new Mover(editing, board, budget, maxMoves);
  const choice = chooseMetrics(board, command);
  const suspects = yield* suspectsOn(board);
  const before = yield* survey(mover, suspects, choice.metrics[goal], goal);
  const aim = { ...choice, force, suspects, squeezes: true, isUnstarted: () => false };
  const { shifts, receivers } = yield* search(mover, aim);
  const after = yield* survey(mover, suspects, choice.metrics[goal], goal);
  const stoppedBy = mover.hitMostMoves ? "maxMoves" : mover.budget.ranOut ? "effort" : undefined;
  rebalancings.push({
    shifts,
    receivers,
    report: { goal, moves: shifts.length, ...(stoppedBy && { stoppedBy }), before, after },
  });
}
