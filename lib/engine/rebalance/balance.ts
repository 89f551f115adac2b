/**
 * Evens out load. The cost of a layout is the weighted sum, over the metrics, of the variance of the
 * nodes' levels relative to their mean. The most loaded node makes the move that lowers it most.
 */
import type { Steps } from "@/lib/model/steps";
import { Heap, type HeapItem } from "../heap";
import { taskCounts } from "../read";
import type { Board, Piece } from "./board";
import type { Metric } from "./metrics";
import type { Mover, Offer, Terms } from "./mover";
import { choicesOn, isFree, type Parcel } from "./parcels";

const TERMS: Terms = { reason: "balance", ceiling: "normalCeiling", keepsUpgradeDomains: true };

/** A move must gain this part of what its parcel weighs, so that nothing moves for a crumb. */
const MARGIN = 0.05;
/** Up to this many nodes, every move is considered, and every gain is taken. */
const FEW_NODES = 128;
/** Beyond, a node above the mean tries the next so many that are below it. */
const PARTNERS = 12;
/** And a round is kept only if it takes this part off some metric's variance or range. */
const WORTHWHILE = 0.2;
/** How much more a gain counts when it disturbs no running task. */
const UNSTARTED_BONUS = 4;

export interface Evening {
  /** None of these is made worse but for a greater gain in another. */
  readonly metrics: readonly Metric[];
  /** Every move improves one of these. */
  readonly crossed: ReadonlySet<Metric>;
  /** Metrics that are being packed: a node that has none of them is given none. */
  readonly packed: readonly Metric[];
  readonly isUnstarted: (piece: Piece) => boolean;
}

/** One metric, as a round begins. */
class Term {
  readonly column: number;
  readonly mean: number;
  readonly variance: number;
  readonly range: number;
  /** By node, what turns its load² into cost. */
  readonly prices: Float64Array;
  /** What a move must gain in this metric to count as improving it. */
  readonly leastGain: number;
  readonly sources: readonly number[];
  /** From the least loaded. */
  private readonly partners: readonly number[];
  private cursor = 0;

  constructor(
    board: Board,
    readonly metric: Metric,
    crossed: boolean,
  ) {
    const { size, mean, variance, range } = metric.spread();
    const factor = mean > 0 ? (metric.settings.weight || 1) / (mean * mean * size) : 0;
    const levels = new Float64Array(board.nodes);
    [this.column, this.mean, this.variance, this.range] = [metric.column, mean, variance, range];
    this.prices = new Float64Array(board.nodes);
    for (const node of metric.nodes) {
      levels[node] = metric.levelOf(node);
      this.prices[node] = factor / metric.sizeOf(node);
    }
    const isFew = metric.nodes.length <= FEW_NODES;
    // Among many nodes, a move must do at least one task's part of the whole job.
    const taskPart =
      (factor * size * Math.min(variance, mean * mean)) / taskCounts(board.state).running;
    this.leastGain = crossed ? (isFew ? 0 : taskPart) : Infinity;
    const nodes = crossed && mean > 0 ? metric.nodes : [];
    this.sources = nodes.filter((node) => (levels[node] as number) > (isFew ? 0 : mean));
    this.partners = nodes
      .filter((node) => isFew || (levels[node] as number) <= mean)
      .sort((one, two) => (levels[one] as number) - (levels[two] as number));
  }

  get hasImproved(): boolean {
    const { variance, range } = this.metric.spread();
    return variance < (1 - WORTHWHILE) * this.variance || range < (1 - WORTHWHILE) * this.range;
  }

  urgencyOf(node: number): number {
    return (this.metric.settings.weight || 1) * (this.metric.levelOf(node) / this.mean - 1);
  }

  partnersOf(node: number): number[] {
    const { metric, partners, mean } = this;
    const level = metric.levelOf(node);
    if (metric.nodes.length <= FEW_NODES) {
      return partners.filter((other) => metric.levelOf(other) < level);
    }
    const chosen: number[] = [];
    const mostLooks = level > mean ? partners.length : 0;
    for (let looks = 0; looks < mostLooks && chosen.length < PARTNERS; looks++) {
      const other = partners[this.cursor] as number;
      if (metric.levelOf(other) <= mean) chosen.push(other);
      this.cursor = (this.cursor + 1) % partners.length;
    }
    return chosen;
  }
}

interface Source extends HeapItem {
  readonly node: number;
  readonly term: Term;
  urgency: number;
}

function compareSources(one: Source, two: Source): number {
  return two.urgency - one.urgency || one.node - two.node || one.term.column - two.term.column;
}

class Round {
  readonly terms: Term[] = [];
  /** Of the parcel last weighed, by partner: how much the cost falls, less the margin. */
  private readonly gains = new Float64Array(FEW_NODES);
  /** Likewise, 1 if a crossed metric gains. */
  private readonly helps = new Uint8Array(FEW_NODES);

  constructor(
    private readonly mover: Mover,
    private readonly evening: Evening,
  ) {}

  *run(): Steps<void> {
    const { mover, evening } = this;
    const sources = new Heap(compareSources);
    for (const metric of evening.metrics) {
      const term = new Term(mover.board, metric, evening.crossed.has(metric));
      this.terms.push(term);
      for (const node of term.sources) {
        sources.add({ node, term, urgency: term.urgencyOf(node), position: -1 });
      }
      yield;
    }
    for (let source; (source = sources.first) && !mover.mustStop;) {
      const urgency = source.term.urgencyOf(source.node);
      if (urgency !== source.urgency) {
        source.urgency = urgency;
        sources.reorder(source);
      } else if (!this.shed(source)) sources.remove(source);
      if (mover.budget.needsBreath()) yield;
    }
  }

  /** Makes the best move off the node that lowers its metric there. Returns whether there was one. */
  private shed({ node, term }: Source): boolean {
    const { mover } = this;
    const { board, budget } = mover;
    const partners = term.partnersOf(node);
    budget.spend(FEW_NODES);
    if (partners.length === 0) return false;
    const choices = choicesOn(board, node, isFree);
    budget.spend(8 * board.piecesOn(node).length + choices.length * partners.length);
    const offers: Offer[] = [];
    const { gains, helps } = this;
    for (const parcel of choices) {
      if (parcel.leaving[term.column] === 0) continue;
      const bonus = this.evening.isUnstarted(parcel.lead) ? UNSTARTED_BONUS : 1;
      this.weigh(parcel, node, partners);
      for (let at = 0; at < partners.length; at++) {
        const to = partners[at] as number;
        const gain = gains[at] as number;
        if (!helps[at] || gain <= 0 || this.opens(parcel, to)) continue;
        if (!board.mayHold(to, mover.arrivalOf(parcel, to), TERMS.ceiling)) continue;
        offers.push({ parcel, to, worth: (bonus * gain) / parcel.pieces.length });
      }
    }
    return mover.takeBest(offers, TERMS);
  }

  /** A metric at a time, since most of the search is spent in the inner loop. */
  private weigh(parcel: Parcel, from: number, partners: readonly number[]): void {
    const { mover, gains, helps } = this;
    const { load, width } = mover.board;
    const isShared = parcel.lead.process !== undefined;
    for (let at = 0; at < partners.length; at++) gains[at] = helps[at] = 0;
    for (const { column, prices, leastGain } of this.terms) {
      const out = parcel.leaving[column] as number;
      const opening = parcel.opening[column] as number;
      if (out === 0 && opening === 0) continue;
      const relief = out * (2 * (load[from * width + column] as number) - (1 + MARGIN) * out);
      const saving = (prices[from] as number) * relief;
      for (let at = 0; at < partners.length; at++) {
        const to = partners[at] as number;
        const into = isShared ? (mover.arrivalOf(parcel, to)[column] as number) : opening;
        const burden = into * (2 * (load[to * width + column] as number) + (1 + MARGIN) * into);
        const gain = saving - (prices[to] as number) * burden;
        gains[at] = (gains[at] as number) + gain;
        if (gain > leastGain) helps[at] = 1;
      }
    }
  }

  private opens({ opening }: Parcel, to: number): boolean {
    for (const metric of this.evening.packed) {
      if (opening[metric.column] !== 0 && metric.loadOn(to) === 0) return true;
    }
    return false;
  }
}

/** Goes once over the nodes. Returns whether anything moved. */
export function* balanceRound(mover: Mover, evening: Evening): Steps<boolean> {
  if (evening.crossed.size === 0 || mover.mustStop) return false;
  const { journal } = mover;
  const mark = journal.length;
  const round = new Round(mover, evening);
  yield* round.run();
  // A round that a bound cut short had no chance to show its worth.
  const isJudged = mover.board.active.length > FEW_NODES && !mover.mustStop;
  if (isJudged && !round.terms.some((term) => term.hasImproved)) yield* mover.rollBackTo(mark);
  return journal.length > mark;
}
