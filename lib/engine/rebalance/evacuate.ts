/** Empties nodes one at a time, the least loaded first, into the room that the others have. */
import type { Steps } from "@/lib/model/steps";
import { bandedResources } from "../capacity";
import type { Ceiling } from "../state";
import { type Cargo, sizeOf } from "./cargo";
import type { Mover, Offer, Terms } from "./mover";
import { isFree, type Parcel, wholeParcels } from "./parcels";

/** A parcel goes to the best of the next so many nodes that have room for it. */
const CANDIDATES = 16;
/** How full the nodes that stay are expected to get. */
const EXPECTED_FILL = 0.99;

export function packingTerms(ceiling: Ceiling): Terms {
  return { reason: "defragment", ceiling, keepsUpgradeDomains: true };
}

class Evacuation {
  /** So many of the first nodes are expected to hold everything. */
  private readonly keepers: number;
  private cursor = 0;

  constructor(
    private readonly mover: Mover,
    private readonly cargo: Cargo,
    /** Those that may receive. A node leaves as it is emptied. */
    private readonly open: number[],
    private readonly ceilings: readonly Ceiling[],
  ) {
    const { board } = mover;
    const needs = board.resources.map((_, column) => {
      let load = open.reduce((sum, node) => sum + board.loadAt(node, column), 0);
      return open.findIndex(
        (node) => (load -= EXPECTED_FILL * board.capacityAt(node, column)) <= 0,
      );
    });
    this.keepers = needs.includes(-1) ? open.length : Math.max(0, ...needs) + 1;
  }

  /** Returns how many nodes it emptied. */
  *run(spared: number = 0): Steps<number> {
    const { mover, open } = this;
    const before = open.length;
    for (let at = open.length - 1; at >= spared && open.length > 1 && !mover.mustStop; at--) {
      const [node] = open.splice(at, 1) as [number];
      const mark = mover.journal.length;
      if (yield* this.empty(node)) continue;
      yield* mover.rollBackTo(mark);
      open.splice(at, 0, node);
    }
    return before - open.length;
  }

  private *empty(node: number): Steps<boolean> {
    const { board, budget } = this.mover;
    const cargo = this.cargo.on(node);
    budget.spend(4 * cargo.length);
    if (!cargo.every(isFree)) return false;
    const largestFirst = wholeParcels(cargo).sort(
      (one, two) => board.bulkOf(two.opening) - board.bulkOf(one.opening),
    );
    for (const parcel of largestFirst) {
      const isStowed = this.ceilings.some((ceiling) => this.stow(parcel, packingTerms(ceiling)));
      if (budget.needsBreath()) yield;
      if (!isStowed) return false;
    }
    return true;
  }

  /** A process that no node takes whole may yet go to several. */
  private stow(parcel: Parcel, terms: Terms): boolean {
    if (this.stowWhole(parcel, terms)) return true;
    if (parcel.pieces.length === 1) return false;
    const from = parcel.lead.node;
    return parcel.pieces.every(
      (piece) => piece.node !== from || this.stowWhole(wholeParcels([piece])[0] as Parcel, terms),
    );
  }

  private stowWhole(parcel: Parcel, terms: Terms): boolean {
    const { mover, open } = this;
    const from = parcel.lead.node;
    if (parcel.pieces.some(({ node }) => node !== from)) return false;
    const keepers = Math.min(this.keepers, open.length);
    const offers: Offer[] = [];
    let [looks, isStowed] = [0, false];
    while (looks < keepers && !isStowed) {
      const to = open[(this.cursor = (this.cursor + 1) % keepers)] as number;
      looks++;
      if (!mover.board.mayHold(to, parcel.joining, terms.ceiling)) continue;
      offers.push({ parcel, to, worth: this.matchOf(parcel, to, terms.ceiling) });
      if (offers.length === CANDIDATES) isStowed = mover.takeBest(offers.splice(0), terms);
    }
    isStowed ||= mover.takeBest(offers, terms);
    for (; looks < open.length && !isStowed; looks++) {
      const to = open[looks] as number;
      isStowed =
        mover.board.mayHold(to, parcel.joining, terms.ceiling) && mover.carry(parcel, to, terms);
    }
    mover.budget.spend(looks / 2 + 4 * CANDIDATES);
    return isStowed;
  }

  /** How well the node's room has the parcel's proportions, so that neither resource is stranded. */
  private matchOf(parcel: Parcel, to: number, ceiling: Ceiling): number {
    const { board } = this.mover;
    if (this.mover.arrivalOf(parcel, to) !== parcel.opening) return Number.MAX_VALUE;
    let [product, squares] = [0, 0];
    for (let column = 0; column < board.countColumn; column++) {
      const room = board.room[ceiling][to * board.width + column] as number;
      const unit = board.unit[column] as number;
      if (room === Infinity) continue;
      const free = room / unit;
      product += (free * (parcel.opening[column] as number)) / unit;
      squares += free * free;
    }
    return squares > 0 ? product / Math.sqrt(squares) : 0;
  }
}

/** Takes up the largest empty node, if two or more others can then be emptied. */
function* tradeUp(mover: Mover, cargo: Cargo, used: readonly number[]): Steps<boolean> {
  const { board } = mover;
  if (mover.mustStop) return false;
  const inUse = new Set(used);
  const smallest = used.reduce((least, node) => Math.min(least, sizeOf(board, node)), Infinity);
  const [largest] = board.active
    .filter((node) => !inUse.has(node) && sizeOf(board, node) > smallest)
    .sort((one, two) => sizeOf(board, two) - sizeOf(board, one));
  if (largest === undefined) return false;
  const mark = mover.journal.length;
  const evacuation = new Evacuation(mover, cargo, [largest, ...used], ["normalCeiling"]);
  if ((yield* evacuation.run(1)) > 1) return true;
  yield* mover.rollBackTo(mark);
  return false;
}

/** Returns whether fewer nodes are in use. The band above the normal ceiling is the last resort. */
export function* evacuateRound(mover: Mover, cargo: Cargo): Steps<boolean> {
  const used = cargo.nodesInUse();
  yield;
  const emptyUnder = (...ceilings: Ceiling[]): Steps<number> =>
    new Evacuation(mover, cargo, [...used], ceilings).run();
  if ((yield* emptyUnder("normalCeiling")) > 0 || (yield* tradeUp(mover, cargo, used))) return true;
  if (mover.mustStop || bandedResources(mover.board.state.cluster.settings).length === 0)
    return false;
  return (yield* emptyUnder("normalCeiling", "hardCeiling")) > 0;
}
