/** From where each task is to end, to an order of moves that can be made one at a time. */
import type { Steps } from "@/lib/model/steps";
import type { Piece } from "./board";
import { COST } from "./budget";
import type { Entry, Mover, Terms } from "./mover";

export interface Errand {
  readonly piece: Piece;
  readonly from: number;
  readonly to: number;
  readonly terms: Terms;
}

/** The effort that finding an order may take, beyond twice that of the moves themselves. */
const PATIENCE = 2_000_000;

/** Where the moves take each piece in the end, for the reason that first made it leave. */
export function errandsOf(entries: readonly Entry[]): Map<Piece, Errand> {
  const errands = new Map<Piece, Errand>();
  for (const { piece, from, to, terms } of entries) {
    const first = errands.get(piece);
    errands.delete(piece);
    errands.set(piece, {
      piece,
      from: first?.from ?? from,
      to,
      terms: first ? { ...terms, reason: first.terms.reason } : terms,
    });
  }
  return errands;
}

/** Where moves wait for each other in a ring, one task steps aside to a node that has room. */
function* stepAside(mover: Mover, waiting: readonly Errand[], until: number): Steps<boolean> {
  const { board, budget } = mover;
  const awaited = new Set(waiting.map(({ to }) => to));
  budget.spend(COST.check * board.active.length);
  const lanes = board.active.toSorted((one, two) => +awaited.has(one) - +awaited.has(two));
  for (const { piece, from, terms } of waiting) {
    if (budget.spent > until) break;
    if (piece.node !== from || !awaited.has(from)) continue;
    const aside: Terms = { ...terms, reason: "make-room" };
    budget.spend(lanes.length);
    const takes = (lane: number): boolean =>
      board.mayHold(lane, piece.joining, terms.ceiling) && mover.move(piece, lane, aside);
    if (lanes.some(takes)) return true;
    if (budget.needsBreath()) yield;
  }
  return false;
}

function* run(mover: Mover, errands: readonly Errand[]): Steps<boolean> {
  let waiting = errands;
  const until = mover.budget.spent + 2 * COST.move * errands.length + PATIENCE;
  // Each sweep makes every move that has become possible.
  while (mover.budget.spent <= until) {
    const blocked: Errand[] = [];
    for (const errand of waiting) {
      const { piece, to, terms } = errand;
      if (piece.node !== to && !mover.move(piece, to, terms)) blocked.push(errand);
      if (mover.budget.needsBreath()) yield;
    }
    if (blocked.length === 0) return true;
    if (blocked.length === waiting.length && !(yield* stepAside(mover, blocked, until))) break;
    waiting = blocked;
  }
  return false;
}

/**
 * Puts the errands in place of the moves from `mark` on, if that leaves fewer than `fewerThan` in
 * all. Otherwise the moves stay as they were.
 */
export function* redo(
  mover: Mover,
  mark: number,
  errands: readonly Errand[],
  fewerThan: number,
): Steps<boolean> {
  const earlier = mover.journal.slice(mark);
  yield* mover.rollBackTo(mark);
  if ((yield* run(mover, errands)) && mover.journal.length < fewerThan) return true;
  yield* mover.rollBackTo(mark);
  for (const { piece, to, terms } of earlier) {
    if (!mover.move(piece, to, terms)) throw new Error("A move that was allowed no longer is");
    if (mover.budget.needsBreath()) yield;
  }
  return false;
}

/** Sends each task that moved more than once straight to its last node. */
export function* shorten(mover: Mover): Steps<void> {
  const { journal } = mover;
  mover.skipStopovers();
  yield;
  const lastMoves = new Map(journal.map(({ piece }, at) => [piece, at]));
  const mark = journal.findIndex(({ piece }, at) => lastMoves.get(piece) !== at);
  if (mark < 0) return;
  yield;
  yield* redo(mover, mark, [...errandsOf(journal.slice(mark)).values()], journal.length);
}
