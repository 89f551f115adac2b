/** Finds the best node with enough room, among all of them, without visiting them all. */
import type { Strategy } from "@/lib/model/settings";
import { nodeAccount, roomUnder } from "../read";
import type { Ceiling, NodeBook } from "../state";
import { arranged } from "./arrange";
import type { Space, Vector } from "./space";
import { freeProportions, fullness, mismatch, proportions } from "./strategy";

/** Which nodes and which room an index is about. */
export interface Scope {
  /** The normal one unless given. */
  readonly ceiling?: Ceiling;
  /** Asked again whenever the node changes. */
  readonly admits?: (node: NodeBook) => boolean;
  /** Whether reserved room counts too. What a task could get is then at most what is indexed. */
  readonly withReserved?: boolean;
}

const NONE = -1;
const REMEMBERED_MISSES = 128;

/** For each node. By then, searching astray has cost more than putting the leaves in order will. */
const DETOURS_BEFORE_ARRANGING = 80;

/**
 * A complete binary tree in arrays, with a node at each leaf. Each branch holds the most of each
 * column below it, which bounds both what fits there and what it could cost.
 */
export class NodeIndex {
  /** Undefined where a node has gone. */
  private nodes: (NodeBook | undefined)[];
  private names: string[];
  private readonly slotByName = new Map<string, number>();
  private readonly leaves: number;
  /** The columns are the room in each resource, then these, of which `spread` lacks the last. */
  private readonly balanceColumn: number;
  /** More is better: for `spread` the node's fullness negated, and for `pack` 1 if it runs a task. */
  private readonly meritColumn: number;
  private readonly proportionsColumn: number;
  private readonly packs: boolean;
  private readonly width: number;
  private readonly cells: Float64Array;
  /** Of each branch, the slot that is least full, and then first by name. To `pack` none is full. */
  private readonly leaders: Int32Array;
  private readonly cpu: number;
  private readonly memory: number;
  /** Requests for which no node had room. One at least as large needs no search. */
  private misses: Vector[] = [];
  /** No search has asked for less of any resource. */
  private readonly leastAsked: number[];
  /** Whether a node has been left out for having less room than that. */
  private anySpent = false;
  /** The branches searched beyond the one way down to each answer, since the leaves were arranged. */
  private detours = 0;
  private readonly depth: number;

  // The search in hand.
  private requests: Vector = [];
  private balance = 0;
  private wanted: Vector = [];
  private accepts: ((node: NodeBook) => boolean) | undefined;
  private best = NONE;
  private lowestCost = Infinity;
  private anyHadRoom = false;
  /** A stack of the branches yet to be searched, and the least that each could cost. */
  private readonly ahead: Int32Array;
  private readonly costsAhead: Float64Array;

  constructor(
    nodes: NodeBook[],
    private readonly space: Space,
    strategy: Strategy,
    private readonly scope: Scope,
  ) {
    const resources = space.resources.length;
    this.nodes = nodes;
    this.cpu = space.resources.indexOf("cpu");
    this.memory = space.resources.indexOf("memory");
    this.balanceColumn = resources;
    this.meritColumn = resources + 1;
    this.proportionsColumn = resources + 2;
    this.packs = strategy === "pack";
    this.width = this.packs ? 2 * resources + 2 : resources + 2;
    this.depth = Math.ceil(Math.log2(Math.max(1, nodes.length)));
    this.leaves = 2 ** this.depth;
    this.cells = new Float64Array(2 * this.leaves * this.width).fill(-Infinity);
    this.leaders = new Int32Array(2 * this.leaves).fill(NONE);
    this.ahead = new Int32Array(this.depth + 1);
    this.costsAhead = new Float64Array(this.depth + 1);
    this.names = nodes.map(({ record }) => record.name);
    this.leastAsked = space.blank().fill(Infinity);
    this.measureAll();
  }

  /** Takes note of a node's new book. A node that is not in the index is ignored. */
  update(node: NodeBook): void {
    const slot =
      this.best !== NONE && this.nodes[this.best] === node
        ? this.best
        : this.slotOf(node.record.name);
    if (slot !== undefined) this.seat(slot, node);
  }

  /** The same for a node that may be new, or gone. Returns false if no leaf is left for it. */
  put(name: string, node: NodeBook | undefined): boolean {
    const slot = this.slotOf(name) ?? this.names.length;
    if (slot === this.leaves) return false;
    this.names[slot] = name;
    this.slotByName.set(name, slot);
    this.seat(slot, node);
    return true;
  }

  /** For when room may have grown. */
  forgetMisses(): void {
    this.misses = [];
  }

  /** Whether a search for as little has failed already. */
  hasMissed(requests: Vector): boolean {
    for (const miss of this.misses) {
      let at = 0;
      while (at < miss.length && (miss[at] as number) <= (requests[at] as number)) at++;
      if (at === miss.length) return true;
    }
    return false;
  }

  /**
   * The strategy's choice among the nodes that have room and that `accepts` agrees to, for a task
   * whose whole requests are `size`.
   */
  find(
    requests: Vector,
    size: Vector,
    accepts?: (node: NodeBook) => boolean,
  ): NodeBook | undefined {
    this.noteAsked(requests);
    this.requests = requests;
    this.balance = this.balanceOf(requests, 0);
    if (!this.hasRoom(1)) return undefined;
    if (this.detours > DETOURS_BEFORE_ARRANGING * this.nodes.length) this.arrange();
    this.detours -= this.depth;
    this.accepts = accepts;
    this.best = NONE;
    this.lowestCost = Infinity;
    this.anyHadRoom = false;
    if (this.packs) this.wanted = proportions(this.space, size);
    this.search();
    // It would keep its whole pass of placement in memory.
    this.accepts = undefined;
    if (!this.anyHadRoom && this.misses.length < REMEMBERED_MISSES) this.misses.push(requests);
    return this.best === NONE ? undefined : this.nodes[this.best];
  }

  private seat(slot: number, node: NodeBook | undefined): void {
    this.nodes[slot] = node;
    if (this.leaders[this.leaves + slot] === NONE) this.misses = [];
    this.measure(slot);
    this.leaveOutIfSpent(slot);
    this.summariseAbove(slot);
  }

  private slotOf(name: string): number | undefined {
    if (this.slotByName.size === 0) this.names.forEach((one, at) => this.slotByName.set(one, at));
    return this.slotByName.get(name);
  }

  /** A node that is out of unreserved room may yet be the least full, and lead every search astray. */
  private leaveOutIfSpent(slot: number): void {
    const { cells, leastAsked } = this;
    const row = (this.leaves + slot) * this.width;
    for (let at = 0; at < leastAsked.length; at++) {
      if ((cells[row + at] as number) >= (leastAsked[at] as number)) continue;
      cells.fill(-Infinity, row, row + this.width);
      this.anySpent = true;
      return;
    }
  }

  /** Takes the spent nodes back for a smaller task. Halving bounds how often that can happen. */
  private noteAsked(requests: Vector): void {
    for (let at = 0; at < requests.length; at++) {
      const request = requests[at] as number;
      if (request >= (this.leastAsked[at] as number)) continue;
      this.leastAsked[at] = this.anySpent ? request / 2 : request;
      if (this.anySpent) this.measureAll();
    }
  }

  /** Depth first, the cheaper side first. Not by recursion, which would box each cost that it passed. */
  private search(): void {
    const { leaders, ahead, costsAhead } = this;
    ahead[0] = 1;
    costsAhead[0] = this.leastCostBelow(1);
    for (let top = 0; top >= 0;) {
      const branch = ahead[top] as number;
      const leastCost = costsAhead[top--] as number;
      const leader = leaders[branch] as number;
      if (leastCost === Infinity || leastCost > this.lowestCost) continue;
      if (leastCost === this.lowestCost && !this.isFirstByName(leader, this.best)) continue;
      if (branch >= this.leaves || this.isLeaderEnough(branch)) {
        this.anyHadRoom = true;
        if (this.accepts && !this.accepts(this.nodes[leader] as NodeBook)) continue;
        this.best = leader;
        this.lowestCost = leastCost;
        continue;
      }
      this.detours++;
      const left = this.leastCostBelow(2 * branch);
      const right = this.leastCostBelow(2 * branch + 1);
      const leftFirst = left < right || (left === right && leaders[2 * branch] === leader);
      ahead[++top] = leftFirst ? 2 * branch + 1 : 2 * branch;
      costsAhead[top] = leftFirst ? right : left;
      ahead[++top] = leftFirst ? 2 * branch : 2 * branch + 1;
      costsAhead[top] = leftFirst ? left : right;
    }
  }

  /** Where room is all that counts, `spread` need look no further than a leader that has it. */
  private isLeaderEnough(branch: number): boolean {
    if (this.packs || this.accepts) return false;
    return this.hasRoom(this.leaves + (this.leaders[branch] as number));
  }

  /** Exact at a leaf. Infinity where the task has no room. */
  private leastCostBelow(branch: number): number {
    if (!this.hasRoom(branch)) return Infinity;
    const row = branch * this.width;
    const merit = this.cells[row + this.meritColumn] as number;
    if (!this.packs) return -merit;
    return mismatch(this.wanted, this.cells, row + this.proportionsColumn, merit === 0);
  }

  private hasRoom(branch: number): boolean {
    const { cells, requests } = this;
    const row = branch * this.width;
    if ((cells[row + this.balanceColumn] as number) < this.balance) return false;
    for (let at = 0; at < requests.length; at++) {
      if ((cells[row + at] as number) < (requests[at] as number)) return false;
    }
    return true;
  }

  /**
   * The lesser of CPU and memory, as fractions of the cluster's. Without it, a branch where one node
   * has only CPU left and another only memory would seem to have room.
   */
  private balanceOf(amounts: ArrayLike<number>, offset: number): number {
    const { cpu, memory, space } = this;
    if (cpu < 0 || memory < 0) return 0;
    const cores = (amounts[offset + cpu] as number) / (space.totals[cpu] as number);
    const bytes = (amounts[offset + memory] as number) / (space.totals[memory] as number);
    return Math.min(cores, bytes) || 0;
  }

  private isFirstByName(one: number, two: number): boolean {
    if (one === NONE || two === NONE) return one !== NONE;
    return (this.names[one] as string) < (this.names[two] as string);
  }

  /** Puts like nodes side by side, so that one look at a branch can rule them all out. */
  private arrange(): void {
    const { cells, leaves, width, nodes, names } = this;
    const rooms = this.space.resources.map((_, at) => at);
    const columns = [
      ...(this.packs ? [] : [this.balanceColumn]),
      this.meritColumn,
      ...rooms.map((at) => (this.packs ? this.proportionsColumn : 0) + at),
    ];
    const rows = cells.slice(leaves * width);
    const leaders = this.leaders.slice(leaves);
    const order = arranged(
      nodes.length,
      leaves,
      columns,
      (slot, column) => rows[slot * width + column] as number,
    );
    this.nodes = Array.from(order, (old) => nodes[old]);
    this.names = Array.from(order, (old) => names[old] as string);
    order.forEach((old, slot) => {
      for (let at = 0; at < width; at++)
        cells[(leaves + slot) * width + at] = rows[old * width + at] as number;
      this.leaders[leaves + slot] = leaders[old] === NONE ? NONE : slot;
    });
    this.slotByName.clear();
    this.detours = 0;
    this.summariseAll();
  }

  private measureAll(): void {
    for (let slot = 0; slot < this.nodes.length; slot++) this.measure(slot);
    this.anySpent = false;
    this.summariseAll();
  }

  private measure(slot: number): void {
    const { cells, scope, space } = this;
    const node = this.nodes[slot];
    const row = (this.leaves + slot) * this.width;
    if (!node || (scope.admits && !scope.admits(node))) {
      cells.fill(-Infinity, row, row + this.width);
      this.leaders[this.leaves + slot] = NONE;
      return;
    }
    for (let at = 0; at < space.resources.length; at++) {
      const account = nodeAccount(node, space.resources[at] as string);
      const ceiling = scope.ceiling === "hardCeiling" ? account.hardCeiling : account.normalCeiling;
      cells[row + at] = scope.withReserved
        ? Math.max(0, Math.max(account.capacity, ceiling) - account.requested)
        : roomUnder(ceiling, account);
    }
    cells[row + this.balanceColumn] = this.balanceOf(cells, row);
    this.leaders[this.leaves + slot] = slot;
    cells[row + this.meritColumn] = this.packs ? Math.sign(node.tasks.size) : -fullness(node);
    if (this.packs) cells.set(freeProportions(space, node), row + this.proportionsColumn);
  }

  private summariseAll(): void {
    for (let branch = this.leaves - 1; branch > 0; branch--) {
      for (let column = 0; column < this.width; column++) this.summarise(branch, column);
      this.elect(branch);
    }
  }

  /** Each column goes only as far up as it changes anything. */
  private summariseAbove(slot: number): void {
    const parent = (this.leaves + slot) >> 1;
    for (let column = 0; column < this.width; column++) {
      for (let branch = parent; branch > 0 && this.summarise(branch, column);) branch >>= 1;
    }
    for (let branch = parent; branch > 0; branch >>= 1) {
      const leader = this.leaders[branch];
      if (this.elect(branch) === leader && leader !== slot) break;
    }
  }

  /** Returns whether the cell has changed. */
  private summarise(branch: number, column: number): boolean {
    const { cells, width } = this;
    const one = cells[2 * branch * width + column] as number;
    const two = cells[(2 * branch + 1) * width + column] as number;
    const most = one > two ? one : two;
    if (cells[branch * width + column] === most) return false;
    cells[branch * width + column] = most;
    return true;
  }

  private elect(branch: number): number {
    const { cells, width, leaders } = this;
    const left = leaders[2 * branch] as number;
    const right = leaders[2 * branch + 1] as number;
    const merit = 2 * branch * width + this.meritColumn;
    const lead = this.packs ? 0 : (cells[merit + width] as number) - (cells[merit] as number);
    return (leaders[branch] = (lead ? lead > 0 : this.isFirstByName(right, left)) ? right : left);
  }
}
