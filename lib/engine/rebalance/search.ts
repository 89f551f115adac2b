/** The course of a rebalance: repairs, then packing and evening out, until nothing more moves. */
import type { Goal } from "@/lib/model/rebalancing";
import type { Steps } from "@/lib/model/steps";
import { balanceRound } from "./balance";
import type { Piece } from "./board";
import { Cargo } from "./cargo";
import { evacuateRound } from "./evacuate";
import type { Metric } from "./metrics";
import type { Mover } from "./mover";
import { Repairer } from "./repair";
import { shorten } from "./sequence";
import type { NodeAfterMoves, Rebalancing } from "./shift";
import { squeezeRound } from "./squeeze";

export interface Aim {
  readonly metrics: Readonly<Record<Goal, readonly Metric[]>>;
  /** Metrics whose empty nodes balancing leaves empty. */
  readonly keptPacked: readonly Metric[];
  /** Whether a node counts as empty only once the tasks that request nothing have left it too. */
  readonly packsEverything: boolean;
  readonly force: boolean;
  /** Whether packing may rearrange the nodes that stay. */
  readonly squeezes: boolean;
  /** The workloads that may break a rule. */
  readonly suspects: ReadonlySet<string>;
  /** Whether the plan in hand is what placed the task, so that moving it costs nothing. */
  readonly isUnstarted: (piece: Piece) => boolean;
}

/** How often shortening the list may be followed by another search. */
const MOST_PASSES = 4;

class Search {
  /** A threshold only starts a search, which then goes on for as long as it gains. */
  private readonly crossed = { balance: new Set<Metric>(), defragment: new Set<Metric>() };
  private readonly repairer: Repairer;

  constructor(
    private readonly mover: Mover,
    private readonly aim: Aim,
  ) {
    this.repairer = new Repairer(mover, aim.suspects);
  }

  /**
   * Each round depends on the state alone, and the search ends on rounds that moved nothing. So a
   * second rebalance repeats those rounds, and moves nothing either.
   */
  *run(): Steps<void> {
    yield* this.repair();
    for (;;) {
      let improved = false;
      while (!this.mover.mustStop && (yield* this.improve())) improved = true;
      if (!improved || !(yield* this.repair())) return;
    }
  }

  private *repair(): Steps<boolean> {
    const { budget } = this.mover;
    budget.purpose = "repairs";
    let moved = false;
    while (yield* this.repairer.round()) moved = true;
    budget.purpose = "goal";
    return moved;
  }

  private *improve(): Steps<boolean> {
    const { mover, aim } = this;
    const cargo = this.cargo();
    if (cargo && (yield* evacuateRound(mover, cargo))) return true;
    if (cargo && aim.squeezes && (yield* squeezeRound(mover, cargo))) return true;
    return yield* balanceRound(mover, {
      metrics: aim.metrics.balance,
      crossed: this.crossedFor("balance"),
      packed: aim.keptPacked,
      isUnstarted: aim.isUnstarted,
    });
  }

  private crossedFor(goal: Goal): ReadonlySet<Metric> {
    const crossed = this.crossed[goal];
    for (const metric of this.aim.metrics[goal]) {
      if (!crossed.has(metric) && (this.aim.force || metric.isCrossed(goal))) crossed.add(metric);
    }
    return crossed;
  }

  /** Undefined if nothing is to be packed. */
  private cargo(): Cargo | undefined {
    const { packsEverything, metrics } = this.aim;
    const columns = [...this.crossedFor("defragment")].map(({ column }) => column);
    if (packsEverything && columns.length === metrics.defragment.length) {
      return new Cargo(this.mover.board);
    }
    return columns.length > 0 ? new Cargo(this.mover.board, columns) : undefined;
  }
}

export function* search(mover: Mover, aim: Aim): Steps<Rebalancing> {
  const { board, journal } = mover;
  const course = new Search(mover, aim);
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    yield* course.run();
    const wasCutShort = mover.hitMostMoves || mover.budget.ranOut;
    // In another order tasks may draw on other reservations, which may open further moves.
    const isOpen = mover.hitMostMoves || (!wasCutShort && board.state.reservations.size > 0);
    const length = journal.length;
    yield* shorten(mover);
    if (journal.length === length || !isOpen || pass === MOST_PASSES - 1) break;
    mover.hitMostMoves = false;
  }
  yield;
  const receivers = new Map<string, NodeAfterMoves>();
  for (const node of new Set(journal.map(({ to }) => to))) {
    const { record, tasks, accounts } = board.book(node);
    const ceilings = [...accounts].map(
      ([resource, { hardCeiling, reserved }]) => [resource, { hardCeiling, reserved }] as const,
    );
    receivers.set(record.name, { record, tasks: [...tasks], accounts: new Map(ceilings) });
    yield;
  }
  const shifts = journal.map(({ left, arrived, heir, reason }) => ({
    left,
    arrived,
    heir,
    reason,
  }));
  return { shifts, receivers };
}
