/** From where each task is to end, to an order of moves that can be made one at a time. */
import { pace, type Steps } from "@/lib/model/steps";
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
const ATTEMPTS = 4;

/** Where the moves take each piece in the end, for the reason that first made it leave. */
export function errandsOf(entries: readonly Errand[]): Map<Piece, Errand> {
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
  // Stepping aside does nothing for a move that a rule forbids.
  const wantRoom = waiting.filter(({ piece, to, terms }) =>
    mover.admits(piece, to, terms.keepsUpgradeDomains),
  );
  const awaited = new Set(wantRoom.map(({ to }) => to));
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

/** Returns the errands that it could not run. Those of one piece keep their order. */
function* run(mover: Mover, errands: readonly Errand[]): Steps<readonly Errand[]> {
  const { budget } = mover;
  const until = budget.spent + 2 * COST.move * errands.length + PATIENCE;
  let waiting = errands;
  // Each sweep makes every move that has become possible.
  while (waiting.length > 0 && budget.spent <= until) {
    const blocked: Errand[] = [];
    const heldUp = new Set<Piece>();
    for (const errand of waiting) {
      const { piece, to, terms } = errand;
      if (heldUp.has(piece) || (piece.node !== to && !mover.move(piece, to, terms))) {
        blocked.push(errand);
        heldUp.add(piece);
      }
      if (budget.needsBreath()) yield;
    }
    const isStuck = blocked.length === waiting.length;
    waiting = blocked;
    if (!isStuck) continue;
    // A stop on the way may have filled up, and need not be made.
    if (heldUp.size < blocked.length) waiting = [...errandsOf(blocked).values()];
    else if (!(yield* stepAside(mover, blocked, until))) break;
  }
  return waiting;
}

/** Back to the moves as they were from `mark` on. */
function* restore(mover: Mover, mark: number, entries: readonly Entry[]): Steps<void> {
  yield* mover.rollBackTo(mark);
  for (const { piece, to, terms } of entries) {
    if (!mover.move(piece, to, terms)) throw new Error("A move that was allowed no longer is");
    if (mover.budget.needsBreath()) yield;
  }
}

/** Puts the errands in place of all the moves so far. If it cannot, those stay as they were. */
export function* redo(mover: Mover, errands: readonly Errand[]): Steps<boolean> {
  const earlier = [...mover.journal];
  yield* mover.rollBackTo(0);
  if ((yield* run(mover, errands)).length === 0) return true;
  yield* restore(mover, 0, earlier);
  return false;
}

/**
 * Sends each task that moved more than once straight to its last node. A workload for which that
 * finds no order, as the domain rules can prevent, keeps its detours in the next attempt.
 */
export function* shorten(mover: Mover): Steps<void> {
  const { journal } = mover;
  yield;
  mover.skipStopovers();
  yield;
  const lastMoves = new Map<Piece, Entry>();
  yield* pace(journal, (entry) => lastMoves.set(entry.piece, entry));
  if (lastMoves.size === journal.length) return;
  const mark = journal.findIndex((entry) => lastMoves.get(entry.piece) !== entry);
  const earlier = journal.slice(mark);
  const direct = errandsOf(earlier);
  const detouring = new Set<string>();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    yield* mover.rollBackTo(mark);
    const errands = earlier.flatMap((entry): Errand[] => {
      if (detouring.has(entry.piece.workload)) return [entry];
      return lastMoves.get(entry.piece) === entry ? [direct.get(entry.piece) as Errand] : [];
    });
    const stuck = yield* run(mover, errands);
    if (stuck.length === 0 && journal.length < mark + earlier.length) return;
    const known = detouring.size;
    for (const { piece } of stuck) detouring.add(piece.workload);
    if (detouring.size === known) break;
  }
  yield* restore(mover, mark, earlier);
}
