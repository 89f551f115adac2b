/**
 * Evens out load. The cost of a layout is the weighted sum, over the metrics, of the variance of the
 * nodes' levels relative to their mean. The most loaded node makes the move that lowers it most.
 */
import type { Steps } from "@/lib/model/steps";
import { Heap, type HeapItem } from "../heap";
import type { Load, Piece } from "./board";
import type { Metric } from "./metrics";
import type { Mover, Terms } from "./mover";
import { choicesOn, isFree, type Parcel } from "./parcels";

const TERMS: Terms = { reason: "balance", ceiling: "normalCeiling", keepsUpgradeDomains: true };

/** Up to this many nodes, each move considers them all. Beyond, it takes the next few in turn. */
const FEW_NODES = 128;
const PARTNERS = 24;
/** A move must gain this part of what its parcel weighs, so that nothing moves for a crumb. */
const MARGIN = 0.05;
/** A round is kept if it takes this part off the variance of some metric. */
const WORTHWHILE = 0.02;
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

interface Term {
  readonly metric: Metric;
  readonly crossed: boolean;
  readonly mean: number;
  readonly variance: number;
  /** Turns load² ÷ size into cost. */
  readonly factor: number;
  /** From the least loaded, as the round began, and how far along partners have been taken. */
  readonly ascending: readonly number[];
  cursor: number;
}

interface Source extends HeapItem {
  readonly node: number;
  readonly term: Term;
  urgency: number;
}

function termOf(metric: Metric, crossed: boolean): Term {
  const { size, mean, variance } = metric.spread();
  const factor = mean > 0 ? (metric.settings.weight || 1) / (mean * mean * size) : 0;
  const levels: number[] = [];
  for (const node of crossed ? metric.nodes : []) levels[node] = metric.levelOf(node);
  const ascending = (crossed ? metric.nodes : []).toSorted(
    (one, two) => (levels[one] as number) - (levels[two] as number),
  );
  return { metric, crossed, mean, variance, factor, ascending, cursor: 0 };
}

function urgencyOf({ metric, mean }: Term, node: number): number {
  return (metric.settings.weight || 1) * (metric.levelOf(node) / mean - 1);
}

class Round {
  private readonly terms: readonly Term[];

  constructor(
    private readonly mover: Mover,
    private readonly evening: Evening,
  ) {
    this.terms = evening.metrics.map((metric) => termOf(metric, evening.crossed.has(metric)));
  }

  get wasWorthwhile(): boolean {
    return this.terms.some(
      ({ metric, variance }) => metric.spread().variance < (1 - WORTHWHILE) * variance,
    );
  }

  *run(): Steps<void> {
    const sources = new Heap<Source>(
      (one, two) =>
        two.urgency - one.urgency ||
        one.node - two.node ||
        one.term.metric.column - two.term.metric.column,
    );
    for (const term of this.terms) {
      for (const node of term.ascending) {
        if (term.metric.loadOn(node) === 0) continue;
        sources.add({ node, term, urgency: urgencyOf(term, node), position: -1 });
      }
      yield;
    }
    for (let source; (source = sources.first) && !this.mover.mustStop;) {
      const urgency = urgencyOf(source.term, source.node);
      if (urgency !== source.urgency) {
        source.urgency = urgency;
        sources.reorder(source);
      } else if (!this.shed(source)) sources.remove(source);
      if (this.mover.budget.needsBreath()) yield;
    }
  }

  /** Makes the best move off the node that lowers its metric there. Returns whether there was one. */
  private shed({ node, term }: Source): boolean {
    const { mover } = this;
    const { board, budget } = mover;
    const partners = this.partnersOf(node, term);
    if (partners.length === 0) return false;
    const choices = choicesOn(board, node, isFree).filter(
      ({ leaving }) => leaving[term.metric.column] !== 0,
    );
    budget.spend(4 * board.piecesOn(node).length + choices.length * partners.length);
    const offers: { parcel: Parcel; to: number; worth: number }[] = [];
    for (const parcel of choices) {
      const bonus = this.evening.isUnstarted(parcel.lead) ? UNSTARTED_BONUS : 1;
      for (const to of partners) {
        const arrival = mover.arrivalOf(parcel, to);
        const gain = this.gainOf(parcel.leaving, node, arrival, to);
        if (gain <= 0 || !board.mayHold(to, arrival, TERMS.ceiling)) continue;
        offers.push({ parcel, to, worth: (bonus * gain) / parcel.pieces.length });
      }
    }
    const take = ({ parcel, to }: (typeof offers)[number]): boolean =>
      !this.opens(parcel, to) && mover.carry(parcel, to, TERMS);
    if (offers.length === 0) return false;
    // The best is nearly always allowed, which spares the sorting.
    if (take(offers.reduce((best, offer) => (offer.worth > best.worth ? offer : best))))
      return true;
    budget.spend(4 * offers.length);
    return offers.sort((one, two) => two.worth - one.worth).some(take);
  }

  private partnersOf(node: number, term: Term): number[] {
    const { metric, ascending } = term;
    const level = metric.levelOf(node);
    const isLighter = (other: number): boolean => metric.levelOf(other) < level;
    this.mover.budget.spend(FEW_NODES);
    if (ascending.length <= FEW_NODES) return ascending.filter(isLighter);
    const partners: number[] = [];
    for (let looks = 0; looks < FEW_NODES && partners.length < PARTNERS; looks++) {
      const other = ascending[term.cursor] as number;
      if (isLighter(other) && metric.levelOf(other) <= term.mean) partners.push(other);
      // Those in the upper part were above the mean, and have shed no further than to it.
      term.cursor = (term.cursor + 1) % ascending.length;
      if (partners.length === 0 && looks === FEW_NODES / 2) term.cursor = 0;
    }
    return partners;
  }

  /** How much the cost falls, less the margin. 0 unless a crossed metric gains. */
  private gainOf(leaving: Load, from: number, arrival: Load, to: number): number {
    let [total, helps] = [0, false];
    for (const { metric, factor, crossed } of this.terms) {
      const [out, into] = [leaving[metric.column] as number, arrival[metric.column] as number];
      if (out === 0 && into === 0) continue;
      const source = metric.sizeOf(from);
      const target = metric.sizeOf(to);
      const relief = source && (out * (2 * metric.loadOn(from) - (1 + MARGIN) * out)) / source;
      const burden = into && (into * (2 * metric.loadOn(to) + (1 + MARGIN) * into)) / target;
      total += factor * (relief - burden);
      helps ||= crossed && relief > burden;
    }
    return helps ? total : 0;
  }

  private opens({ opening }: Parcel, to: number): boolean {
    return this.evening.packed.some(
      (metric) => opening[metric.column] !== 0 && metric.loadOn(to) === 0,
    );
  }
}

/** Goes once over the nodes. Returns whether anything moved. */
export function* balanceRound(mover: Mover, evening: Evening): Steps<boolean> {
  if (evening.crossed.size === 0) return false;
  const mark = mover.journal.length;
  const round = new Round(mover, evening);
  yield* round.run();
  // A round that a bound cut short had no chance to show its worth.
  if (mover.journal.length > mark && !mover.mustStop && !round.wasWorthwhile) {
    yield* mover.rollBackTo(mark);
  }
  return mover.journal.length > mark;
}
