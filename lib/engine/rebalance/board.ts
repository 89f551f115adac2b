/**
 * The nodes and their tasks, numbered in an order that owes nothing to the state's history, with
 * their loads in flat arrays. Searches read this to choose moves. It follows the books, and never
 * decides what is allowed.
 */
import { compareText } from "@/lib/model/order";
import type { TaskKey, TaskRecord, TaskSpec } from "@/lib/model/records";
import { compareResources } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { chargesOf, processKeyOf } from "../charges";
import { compareTasks } from "../commands/processes";
import { isActive, nodeAccount } from "../read";
import type { Ceiling, ClusterState, NodeBook } from "../state";
import { Selection } from "../table";

/** One amount for each column of the board. */
export type Load = Float64Array;

interface Shape {
  /** What it is charged on a node where its process does not run. */
  readonly opening: Load;
  /** And where it does. */
  readonly joining: Load;
  readonly process: string | undefined;
}

/** A running task. */
export interface Piece extends TaskKey, Shape {
  readonly spec: TaskSpec;
  /** It belongs to its node, as a workload on every node. */
  readonly pinned: boolean;
  readonly upgrading: boolean;
  node: number;
}

function requestsNothing({ requests }: TaskSpec): boolean {
  for (const resource in requests) if (requests[resource] !== 0) return false;
  return true;
}

const CENSUS = new Selection((book: NodeBook) => {
  let weightless = 0;
  for (const task of book.tasks) if (!task.pinnedTo && requestsNothing(task.spec)) weightless++;
  return [{ name: book.record.name, book, weightless }];
});

export class Board {
  /** Those that running tasks request. Each has a column. */
  readonly resources: readonly string[];
  /** One more, which counts the tasks that request nothing. */
  readonly countColumn: number;
  readonly width: number;
  /** These have a row for each node. */
  readonly load: Float64Array;
  readonly capacity: Float64Array;
  /** The most that could fit. Reservations may leave a given task less. */
  readonly room: Readonly<Record<Ceiling, Float64Array>>;
  /** By column, the mean capacity of a node that has some, which makes columns comparable. */
  readonly unit: Load;
  readonly active: number[] = [];

  private readonly books: NodeBook[] = [];
  private readonly residents: (Piece[] | undefined)[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly shapes = new Map<TaskSpec, Shape>();

  private constructor(
    readonly state: ClusterState,
    readonly nodes: number,
  ) {
    this.resources = [...(state.roles.get(ROOT_ROLE)?.accounts ?? [])]
      .flatMap(([resource, { requested }]) => (requested > 0 ? [resource] : []))
      .sort(compareResources);
    this.countColumn = this.resources.length;
    this.width = this.countColumn + 1;
    const grid = (): Float64Array => new Float64Array(nodes * this.width);
    this.load = grid();
    this.capacity = grid();
    this.room = { normalCeiling: grid(), hardCeiling: grid() };
    this.unit = this.blank();
  }

  static *of(state: ClusterState): Steps<Board> {
    const census = yield* state.nodes.select(CENSUS);
    census.sort((one, two) => compareText(one.name, two.name));
    const board = new Board(state, census.length);
    yield* pace(census, ({ name, book, weightless }) => {
      const node = board.books.push(book) - 1;
      const counted = node * board.width + board.countColumn;
      board.numbers.set(name, node);
      board.residents.push(undefined);
      if (isActive(book)) board.active.push(node);
      board.load[counted] = weightless;
      board.capacity[counted] = Infinity;
      board.room.normalCeiling[counted] = board.room.hardCeiling[counted] = Infinity;
      board.read(node);
    });
    for (let column = 0; column < board.width; column++) board.unit[column] = board.unitOf(column);
    return board;
  }

  blank(): Load {
    return new Float64Array(this.width);
  }

  book(node: number): NodeBook {
    return this.books[node] as NodeBook;
  }

  nameOf(node: number): string {
    return this.book(node).record.name;
  }

  numberOf(name: string): number {
    return this.numbers.get(name) as number;
  }

  loadAt(node: number, column: number): number {
    return this.load[node * this.width + column] as number;
  }

  capacityAt(node: number, column: number): number {
    return this.capacity[node * this.width + column] as number;
  }

  mayHold(node: number, load: Load, ceiling: Ceiling): boolean {
    const { width } = this;
    const room = this.room[ceiling];
    for (let column = 0; column < width; column++) {
      if ((load[column] as number) > (room[node * width + column] as number)) return false;
    }
    return true;
  }

  /** One figure for a load, by which larger things are told from smaller. */
  bulkOf(load: Load, offset: number = 0): number {
    let bulk = 0;
    for (let column = 0; column < this.countColumn; column++) {
      bulk += (load[offset + column] as number) / (this.unit[column] as number);
    }
    return bulk;
  }

  /** By workload, then index. */
  piecesOn(node: number): readonly Piece[] {
    return (this.residents[node] ??= [...this.book(node).tasks]
      .sort(compareTasks)
      .map((task) => this.newPiece(task, node)));
  }

  pieceOf(task: TaskRecord): Piece {
    const pieces = this.piecesOn(this.numberOf(task.node as string));
    return pieces[placeAmong(pieces, task)] as Piece;
  }

  taskOf({ workload, index }: TaskKey): TaskRecord {
    return this.state.workloads.get(workload)?.slots[index] as TaskRecord;
  }

  /** Runs `write`, which moves the piece's task in the books, and follows it. */
  follow(piece: Piece, to: number, write: () => void): void {
    const from = piece.node;
    const [left, joined] = [this.piecesOn(from) as Piece[], this.piecesOn(to) as Piece[]];
    write();
    left.splice(placeAmong(left, piece), 1);
    joined.splice(placeAmong(joined, piece), 0, piece);
    piece.node = to;
    this.recount(from, -(piece.opening[this.countColumn] as number));
    this.recount(to, piece.opening[this.countColumn] as number);
  }

  private recount(node: number, more: number): void {
    this.load[node * this.width + this.countColumn] = this.loadAt(node, this.countColumn) + more;
    this.books[node] = this.state.nodes.get(this.nameOf(node)) as NodeBook;
    this.read(node);
  }

  private read(node: number): void {
    const book = this.book(node);
    for (let column = 0; column < this.countColumn; column++) {
      const account = nodeAccount(book, this.resources[column] as string);
      const { requested, capacity, reserved, normalCeiling, hardCeiling } = account;
      const cell = node * this.width + column;
      this.load[cell] = requested;
      this.capacity[cell] = capacity;
      this.room.normalCeiling[cell] = Math.max(
        0,
        (reserved ? capacity : normalCeiling) - requested,
      );
      this.room.hardCeiling[cell] = Math.max(0, hardCeiling - requested);
    }
  }

  private unitOf(column: number): number {
    let [sum, count] = [0, 0];
    for (const node of this.active) {
      const capacity = this.capacityAt(node, column);
      if (capacity === 0 || capacity === Infinity) continue;
      sum += capacity;
      count++;
    }
    return count > 0 ? sum / count : Infinity;
  }

  private newPiece({ workload, index, spec, pinnedTo }: TaskRecord, node: number): Piece {
    const { opening, joining, process } = this.shapeOf(spec);
    const upgrading = this.state.workloads.get(workload)?.record.upgrading === true;
    const pinned = pinnedTo !== null;
    return { workload, index, spec, opening, joining, process, pinned, upgrading, node };
  }

  private shapeOf(spec: TaskSpec): Shape {
    let shape = this.shapes.get(spec);
    if (shape) return shape;
    const loadAs = (guest: boolean): Load => {
      const load = this.blank();
      for (const { resource, request } of chargesOf(spec, guest)) {
        if (request > 0) load[this.resources.indexOf(resource)] = request;
      }
      load[this.countColumn] = Number(requestsNothing(spec));
      return load;
    };
    const [opening, process] = [loadAs(false), processKeyOf(spec)];
    shape = { opening, joining: process === undefined ? opening : loadAs(true), process };
    this.shapes.set(spec, shape);
    return shape;
  }
}

/** The position of the first piece that does not come before the task. */
function placeAmong(pieces: readonly Piece[], task: TaskKey): number {
  let [low, high] = [0, pieces.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareTasks(pieces[middle] as Piece, task) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
