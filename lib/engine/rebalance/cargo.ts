/** What is being packed. A node that has none of it is empty. */
import type { TaskRecord } from "@/lib/model/records";
import { isTied, tasksOf } from "../read";
import type { Board, Piece } from "./board";

export class Cargo {
  /** With no `columns` it is every task, and otherwise those that request one of them. */
  constructor(
    private readonly board: Board,
    private readonly columns?: readonly number[],
  ) {}

  on(node: number): Piece[] {
    const { columns } = this;
    return this.board
      .piecesOn(node)
      .filter(({ pinned, opening }) => !pinned && (columns?.some((at) => opening[at]) ?? true));
  }

  /** The active nodes that hold some, from the one most worth keeping. */
  nodesInUse(): number[] {
    const { board } = this;
    const worth = new Float64Array(board.nodes);
    const used = board.active.filter((node) => this.isOn(node));
    // Both count: a large node holds more in the end, and a full one takes more moves to empty.
    for (const node of used) {
      worth[node] = sizeOf(board, node) + board.bulkOf(board.load, node * board.width);
    }
    for (const workload of board.upgrading) {
      for (const task of tasksOf(board.state.workloads.get(workload))) {
        if (task.node !== null && this.includes(task))
          worth[board.numberOf(task.node)] = Number.MAX_VALUE;
      }
    }
    return used.sort(
      (one, two) =>
        (worth[two] as number) - (worth[one] as number) ||
        (board.tenants[two] as number) - (board.tenants[one] as number),
    );
  }

  private isOn(node: number): boolean {
    if (!this.columns) return this.board.tenants[node] !== 0;
    if (this.columns.every((column) => this.board.loadAt(node, column) === 0)) return false;
    for (const task of this.board.book(node).tasks) if (this.includes(task)) return true;
    return false;
  }

  private includes({ pinnedTo, spec }: TaskRecord): boolean {
    const { resources } = this.board;
    return (
      !isTied({ pinnedTo, spec }) &&
      (this.columns?.some((at) => spec.requests[resources[at] as string]) ?? true)
    );
  }
}

/** An unlimited resource counts as much as it does on all other nodes together. */
export function sizeOf(board: Board, node: number): number {
  let size = 0;
  for (let column = 0; column < board.countColumn; column++) {
    const unit = board.unit[column] as number;
    if (unit < Infinity) size += Math.min(board.capacityAt(node, column) / unit, board.nodes);
  }
  return size;
}
