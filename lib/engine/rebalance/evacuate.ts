/** Empties nodes one at a time, the least loaded first, into the room that the others have. */
import type { Steps } from "@/lib/model/steps";
import { bandedResources } from "../capacity";
import type { Ceiling } from "../state";
import type { Board, Piece } from "./board";
import type { Mover, Terms } from "./mover";
import { isFree, type Parcel, wholeParcels } from "./parcels";

/** Whether a task is of what is being packed. A node that has none such is empty. */
export type Cargo = (piece: Piece) => boolean;

/** A parcel goes to the best of the next so many nodes that have room for it. */
const CANDIDATES = 32;
/** How full the nodes that stay are expected to get. */
const EXPECTED_FILL = 0.95;

export function packingTerms(ceiling: Ceiling): Terms {
  return { reason: "defragment", ceiling, keepsUpgradeDomains: true };
}

/** The active nodes that hold cargo, from the one most worth keeping. */
export function* nodesInUse(board: Board, isCargo: Cargo): Steps<number[]> {
  const used: { node: number; stuck: number; bulk: number; size: number; tasks: number }[] = [];
  for (const node of board.active) {
    const cargo = board.piecesOn(node).filter(isCargo);
    yield;
    if (cargo.length === 0) continue;
    used.push({
      node,
      stuck: Number(!cargo.every(isFree)),
      bulk: board.bulkOf(board.load, node * board.width),
      size: sizeOf(board, node),
      tasks: cargo.length,
    });
  }
  // Both count: a large node holds more in the end, and a full one takes more moves to empty.
  return used
    .sort(
      (one, two) =>
        two.stuck - one.stuck ||
        two.size + two.bulk - (one.size + one.bulk) ||
        two.tasks - one.tasks,
    )
    .map(({ node }) => node);
}

/** An unlimited resource counts as much as it does on many nodes. */
function sizeOf(board: Board, node: number): number {
  let size = 0;
  for (let column = 0; column < board.countColumn; column++) {
    const unit = board.unit[column] as number;
    if (unit < Infinity) size += Math.min(board.capacityAt(node, column) / unit, board.nodes);
  }
  return size;
}

class Evacuation {
  /** So many of the first nodes are expected to hold everything. */
  private readonly keepers: number;
  private cursor = 0;

  constructor(
    private readonly mover: Mover,
    private readonly isCargo: Cargo,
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
    const cargo = board.piecesOn(node).filter(this.isCargo);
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
    let offers: { to: number; match: number }[] = [];
    const takeBest = (): boolean => {
      const best = offers.sort((one, two) => two.match - one.match);
      offers = [];
      return best.some(({ to }) => mover.carry(parcel, to, terms));
    };
    let [looks, isStowed] = [0, false];
    while (looks < keepers && !isStowed) {
      const to = open[(this.cursor = (this.cursor + 1) % keepers)] as number;
      looks++;
      if (!mover.board.mayHold(to, parcel.joining, terms.ceiling)) continue;
      offers.push({ to, match: this.matchOf(parcel, to, terms.ceiling) });
      if (offers.length === CANDIDATES) isStowed = takeBest();
    }
    isStowed ||= takeBest();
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
      const [room, unit] = [board.room[ceiling][to * board.width + column], board.unit[column]];
      if (room === Infinity) continue;
      const free = (room as number) / (unit as number);
      product += (free * (parcel.opening[column] as number)) / (unit as number);
      squares += free * free;
    }
    return squares > 0 ? product / Math.sqrt(squares) : 0;
  }
}

/** Takes up the largest empty node, if two or more others can then be emptied. */
function* tradeUp(mover: Mover, isCargo: Cargo, used: readonly number[]): Steps<boolean> {
  const { board } = mover;
  const inUse = new Set(used);
  const smallest = used.reduce((least, node) => Math.min(least, sizeOf(board, node)), Infinity);
  const [largest] = board.active
    .filter((node) => !inUse.has(node) && sizeOf(board, node) > smallest)
    .sort((one, two) => sizeOf(board, two) - sizeOf(board, one));
  if (largest === undefined) return false;
  const mark = mover.journal.length;
  const evacuation = new Evacuation(mover, isCargo, [largest, ...used], ["normalCeiling"]);
  if ((yield* evacuation.run(1)) > 1) return true;
  yield* mover.rollBackTo(mark);
  return false;
}

/** Returns whether fewer nodes are in use. The band above the normal ceiling is the last resort. */
export function* evacuateRound(mover: Mover, isCargo: Cargo): Steps<boolean> {
  const used = yield* nodesInUse(mover.board, isCargo);
  const emptyUnder = (...ceilings: Ceiling[]): Steps<number> =>
    new Evacuation(mover, isCargo, [...used], ceilings).run();
  if ((yield* emptyUnder("normalCeiling")) > 0 || (yield* tradeUp(mover, isCargo, used)))
    return true;
  if (bandedResources(mover.board.state.cluster.settings).length === 0) return false;
  return (yield* emptyUnder("normalCeiling", "hardCeiling")) > 0;
}
