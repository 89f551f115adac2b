/** What a search moves as one: a task, or all the tasks of a shared process on one node. */
import { keepsApart } from "../partitions";
import type { Board, Load, Piece } from "./board";

export interface Parcel {
  readonly pieces: readonly Piece[];
  /** The first of them, which stands for all in what they share. */
  readonly lead: Piece;
  /** What its node is rid of. A process goes only with its last task. */
  readonly leaving: Load;
  /** What it is charged on a node where its process does not run, and on one where it does. */
  readonly opening: Load;
  readonly joining: Load;
}

export function parcelOf(piece: Piece, leavesProcess: boolean = false): Parcel {
  const { opening, joining } = piece;
  const leaving = leavesProcess ? joining : opening;
  return { pieces: [piece], lead: piece, leaving, opening, joining };
}

function wholeProcess(pieces: readonly Piece[]): Parcel {
  const lead = pieces[0] as Piece;
  const joining = lead.joining.map((_, column) =>
    pieces.reduce((sum, piece) => sum + (piece.joining[column] as number), 0),
  );
  const opening = joining.map(
    (own, column) => own + (lead.opening[column] as number) - (lead.joining[column] as number),
  );
  return { pieces, lead, leaving: opening, opening, joining };
}

/** Each piece in exactly one parcel. */
export function wholeParcels(pieces: readonly Piece[]): Parcel[] {
  const parcels: Parcel[] = [];
  const processes = new Map<string, Piece[]>();
  for (const piece of pieces) {
    if (piece.process === undefined) parcels.push(parcelOf(piece));
    else if (!processes.get(piece.process)?.push(piece)) processes.set(piece.process, [piece]);
  }
  for (const members of processes.values()) parcels.push(wholeProcess(members));
  return parcels;
}

/** Whether moving either comes to the same. */
function areTwins(board: Board, one: Piece, two: Piece | undefined): boolean {
  return (
    one.workload === two?.workload &&
    one.process === undefined &&
    !(keepsApart(one.spec) && one.spec.partitions) &&
    board.book(one.node).reservations.length === 0 &&
    (one.opening === two.opening || one.opening.every((amount, at) => amount === two.opening[at]))
  );
}

/** Every distinct way to take something off the node: whole processes, and their tasks singly. */
export function choicesOn(
  board: Board,
  node: number,
  mayMove: (piece: Piece) => boolean,
): Parcel[] {
  const distinct = board
    .piecesOn(node)
    .filter((one, at, all) => !areTwins(board, one, all[at + 1]));
  const choices: Parcel[] = [];
  for (const parcel of wholeParcels(distinct)) {
    if (parcel.pieces.every(mayMove)) choices.push(parcel);
    if (parcel.pieces.length === 1) continue;
    for (const piece of parcel.pieces) {
      if (mayMove(piece) && piece.joining.some(Boolean)) choices.push(parcelOf(piece, true));
    }
  }
  return choices;
}

/** Whether it may move for any reason but a repair. */
export function isFree({ pinned, upgrading }: Piece): boolean {
  return !pinned && !upgrading;
}
