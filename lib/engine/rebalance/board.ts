/**
 * The nodes and their tasks, numbered in an order that owes nothing to the state's history, with
 * their loads in flat arrays. Searches read this to choose moves. It follows the books, and never
 * decides what is allowed.
 */
import { compareTasks } from "@/lib/model/order";
import type { TaskKey, TaskRecord, TaskSpec } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { chargesOf, processKeyOf } from "../charges";
import { isTied, taskAt } from "../read";
import type { Ceiling, ClusterState, NodeBook, WorkloadBook } from "../state";
import { Selection } from "../table";
import { type Census, enterAccounts, requestsNothing } from "./census";

/** One amount for each column of the board. */
export type Load = number[];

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

const UPGRADING = new Selection(({ record }: WorkloadBook) =>
  record.upgrading ? [record.name] : [],
);

export class Board {
  readonly nodes: number;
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
  /** What would have to leave for the node not to be overfull. */
  readonly excess: Float64Array;
  /** By column, the mean capacity of a node that has some, which makes columns comparable. */
  readonly unit: Load;
  readonly active: number[] = [];
  /** The nodes with a taint that evicts. */
  readonly evicting: number[] = [];
  /** By node, how many of its tasks are not on every node. */
  readonly tenants: number[];

  /** Until a node is asked about, it has only the pieces that have moved to it. */
  private readonly residents: (Piece[] | undefined)[];
  private readonly isListed: Uint8Array;
  private readonly shapes = new Map<TaskSpec, Shape>();

  private constructor(
    readonly state: ClusterState,
    private readonly census: Census,
    readonly upgrading: ReadonlySet<string>,
  ) {
    const { load, capacity, normalCeiling, hardCeiling, excess } = census.grids;
    this.nodes = census.names.length;
    this.resources = census.resources;
    this.countColumn = this.resources.length;
    this.width = this.countColumn + 1;
    this.load = load;
    this.capacity = capacity;
    this.room = { normalCeiling, hardCeiling };
    this.excess = excess;
    this.tenants = census.tenants;
    for (let node = 0; node < this.nodes; node++) {
      if (census.isActive[node]) this.active.push(node);
      if (census.evicts[node]) this.evicting.push(node);
    }
    this.unit = this.blank();
    for (let column = 0; column < this.width; column++) this.unit[column] = this.unitOf(column);
    this.residents = new Array<undefined>(this.nodes).fill(undefined);
    this.isListed = new Uint8Array(this.nodes);
  }

  /** The census is of the state as it is now, and the board keeps it so. */
  static *of(state: ClusterState, census: Census): Steps<Board> {
    return new Board(state, census, new Set(yield* state.workloads.select(UPGRADING)));
  }

  blank(): Load {
    // Made from fractions, so that every load is an array of one kind, and fast to read.
    return new Array<number>(this.width).fill(0.5).fill(0);
  }

  book(node: number): NodeBook {
    return this.census.books[node] as NodeBook;
  }

  nameOf(node: number): string {
    return this.census.names[node] as string;
  }

  numberOf(name: string): number {
    return this.census.numbers.get(name) as number;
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
  bulkOf(load: ArrayLike<number>, offset: number = 0): number {
    let bulk = 0;
    for (let column = 0; column < this.countColumn; column++) {
      bulk += (load[offset + column] as number) / (this.unit[column] as number);
    }
    return bulk;
  }

  /** By workload, then index. */
  piecesOn(node: number): readonly Piece[] {
    const known = this.residents[node] ?? [];
    if (this.isListed[node]) return known;
    this.isListed[node] = 1;
    const pieces: Piece[] = [];
    for (const task of this.book(node).tasks) {
      const piece = known[placeAmong(known, task)];
      pieces.push(piece && compareTasks(piece, task) === 0 ? piece : this.newPiece(task, node));
    }
    return (this.residents[node] = pieces.sort(compareTasks));
  }

  pieceOf(task: TaskRecord): Piece {
    const pieces = this.piecesOn(this.numberOf(task.node as string));
    return pieces[placeAmong(pieces, task)] as Piece;
  }

  taskOf(key: TaskKey): TaskRecord {
    return taskAt(this.state, key) as TaskRecord;
  }

  /** To be called once the piece's task has moved in the books. */
  follow(piece: Piece, to: number): void {
    const from = piece.node;
    const left = this.residents[from] as Piece[];
    const joined = (this.residents[to] ??= []);
    left.splice(placeAmong(left, piece), 1);
    joined.splice(placeAmong(joined, piece), 0, piece);
    piece.node = to;
    this.recount(from, piece, -1);
    this.recount(to, piece, 1);
  }

  private recount(node: number, { opening }: Piece, sign: 1 | -1): void {
    const { countColumn, width } = this;
    this.tenants[node] = (this.tenants[node] as number) + sign;
    this.load[node * width + countColumn] =
      this.loadAt(node, countColumn) + sign * (opening[countColumn] as number);
    enterAccounts(this.census, node, this.state.nodes.get(this.nameOf(node)) as NodeBook);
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
    const upgrading = this.upgrading.has(workload);
    const pinned = isTied({ pinnedTo, spec });
    return { workload, index, spec, opening, joining, process, pinned, upgrading, node };
  }

  private loadOf(spec: TaskSpec, guest: boolean): Load {
    const load = this.blank();
    for (const { resource, request } of chargesOf(spec, guest)) {
      if (request > 0) load[this.resources.indexOf(resource)] = request;
    }
    load[this.countColumn] = Number(requestsNothing(spec));
    return load;
  }

  private shapeOf(spec: TaskSpec): Shape {
    let shape = this.shapes.get(spec);
    if (shape) return shape;
    const [opening, process] = [this.loadOf(spec, false), processKeyOf(spec)];
    shape = {
      opening,
      joining: process === undefined ? opening : this.loadOf(spec, true),
      process,
    };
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
