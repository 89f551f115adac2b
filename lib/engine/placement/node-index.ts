/** Finds the best node with enough room, among all of them, without visiting them all. */
import type { Strategy } from "@/lib/model/settings";
import { nodeAccount, roomUnder, unreservedRoom } from "../read";
import type { Ceiling, NodeBook } from "../state";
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

/** Putting the leaves in order takes longer than a small edit's few searches would gain by it. */
const UPDATES_BEFORE_ARRANGING = 256;

/**
 * A complete binary tree in arrays, with a node at each leaf. Each branch holds the most of each
 * column below it, which bounds both what fits there and what it could cost.
 */
export class NodeIndex {
  private nodes: NodeBook[];
  private names: string[] = [];
  private readonly slotByName = new Map<string, number>();
  private readonly leaves: number;
  /** The columns are the room in each resource, then these, of which `spread` has only the first. */
  private readonly balanceColumn: number;
  private readonly busyColumn: number;
  private readonly proportionsColumn: number;
  private readonly width: number;
  private readonly cells: Float64Array;
  /** Of each branch, the slot that is least full, and then first by name. To `pack` none is full. */
  private readonly leaders: Int32Array;
  private readonly fullness: Float64Array;
  private readonly cpu: number;
  private readonly memory: number;
  /** Requests for which no node had room. One at least as large needs no search. */
  private misses: Vector[] = [];
  private updatesUntilArranging = UPDATES_BEFORE_ARRANGING;

  // The search in hand.
  private requests: Vector = [];
  private balance = 0;
  private wanted: Vector = [];
  private accepts: ((node: NodeBook) => boolean) | undefined;
  private best = NONE;
  private lowestCost = Infinity;
  private anyHadRoom = false;

  constructor(
    nodes: NodeBook[],
    private readonly space: Space,
    private readonly strategy: Strategy,
    private readonly scope: Scope,
  ) {
    const resources = space.resources.length;
    this.nodes = nodes;
    this.cpu = space.resources.indexOf("cpu");
    this.memory = space.resources.indexOf("memory");
    this.balanceColumn = resources;
    this.busyColumn = resources + 1;
    this.proportionsColumn = resources + 2;
    this.width = strategy === "pack" ? 2 * resources + 2 : resources + 1;
    this.leaves = 2 ** Math.ceil(Math.log2(Math.max(1, nodes.length)));
    this.cells = new Float64Array(2 * this.leaves * this.width).fill(NONE);
    this.leaders = new Int32Array(2 * this.leaves).fill(NONE);
    this.fullness = new Float64Array(nodes.length);
    this.fill();
  }

  /** Takes note of a node's new book. A node that is not in the index is ignored. */
  update(node: NodeBook): void {
    const slot =
      this.best !== NONE && this.nodes[this.best] === node
        ? this.best
        : this.slotOf(node.record.name);
    if (slot === undefined) return;
    this.nodes[slot] = node;
    if (this.leaders[this.leaves + slot] === NONE) this.misses = [];
    if (--this.updatesUntilArranging === 0) return this.arrange();
    this.measure(slot);
    for (let branch = (this.leaves + slot) >> 1; branch > 0; branch >>= 1) this.summarise(branch);
  }

  /** Whether a search for as little has failed already. */
  hasMissed(requests: Vector): boolean {
    return this.misses.some((miss) => miss.every((least, at) => least <= (requests[at] as number)));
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
    this.requests = requests;
    this.balance = this.balanceOf(requests, 0);
    if (!this.hasRoom(1)) return undefined;
    this.accepts = accepts;
    this.best = NONE;
    this.lowestCost = Infinity;
    this.anyHadRoom = false;
    if (this.strategy === "pack") this.wanted = proportions(this.space, size);
    this.search(1, this.leastCostBelow(1));
    if (!this.anyHadRoom && this.misses.length < REMEMBERED_MISSES) this.misses.push(requests);
    return this.best === NONE ? undefined : this.nodes[this.best];
  }

  private slotOf(name: string): number | undefined {
    if (this.slotByName.size === 0) this.names.forEach((one, at) => this.slotByName.set(one, at));
    return this.slotByName.get(name);
  }

  private search(branch: number, leastCost: number): void {
    if (leastCost === Infinity || leastCost > this.lowestCost) return;
    const leader = this.leaders[branch] as number;
    if (leastCost === this.lowestCost && !this.leads(leader, this.best)) return;
    if (branch >= this.leaves) {
      this.anyHadRoom = true;
      if (this.accepts && !this.accepts(this.nodes[leader] as NodeBook)) return;
      this.best = leader;
      this.lowestCost = leastCost;
      return;
    }
    const left = this.leastCostBelow(2 * branch);
    const right = this.leastCostBelow(2 * branch + 1);
    const leftFirst = left < right || (left === right && this.leaders[2 * branch] === leader);
    this.search(leftFirst ? 2 * branch : 2 * branch + 1, leftFirst ? left : right);
    this.search(leftFirst ? 2 * branch + 1 : 2 * branch, leftFirst ? right : left);
  }

  /** Exact at a leaf. Infinity where the task has no room. */
  private leastCostBelow(branch: number): number {
    if (!this.hasRoom(branch)) return Infinity;
    if (this.strategy === "spread") return this.fullness[this.leaders[branch] as number] as number;
    const row = branch * this.width;
    const allEmpty = this.cells[row + this.busyColumn] === 0;
    return mismatch(this.wanted, this.cells, row + this.proportionsColumn, allEmpty);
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

  private leads(one: number, two: number): boolean {
    if (one === NONE || two === NONE) return one !== NONE;
    const difference = (this.fullness[one] as number) - (this.fullness[two] as number);
    return difference === 0
      ? (this.names[one] as string) < (this.names[two] as string)
      : difference < 0;
  }

  /** Puts like nodes side by side, so that one look at a branch can rule them all out. */
  private arrange(): void {
    const packs = this.strategy === "pack";
    const keyed = this.nodes.map((node, slot) => {
      const row = (this.leaves + slot) * this.width;
      const direction = this.cells[row + this.proportionsColumn + this.cpu] ?? 0;
      const gpu = nodeAccount(node, "gpu");
      return packs
        ? {
            node,
            first: Math.sign(node.tasks.size),
            second: Math.sign(unreservedRoom(gpu)),
            third: direction,
          }
        : {
            node,
            first: gpu.capacity,
            second: nodeAccount(node, "cpu").capacity,
            third: nodeAccount(node, "memory").capacity,
          };
    });
    keyed.sort(
      (one, two) => one.first - two.first || one.second - two.second || one.third - two.third || 0,
    );
    this.nodes = keyed.map(({ node }) => node);
    this.slotByName.clear();
    // Sizes stay as they are, while what is free drifts.
    this.updatesUntilArranging = packs ? UPDATES_BEFORE_ARRANGING + this.nodes.length : Infinity;
    this.fill();
  }

  private fill(): void {
    this.names = this.nodes.map(({ record }) => record.name);
    for (let slot = 0; slot < this.nodes.length; slot++) this.measure(slot);
    for (let branch = this.leaves - 1; branch > 0; branch--) this.summarise(branch);
  }

  private measure(slot: number): void {
    const { cells, scope, space } = this;
    const node = this.nodes[slot] as NodeBook;
    const row = (this.leaves + slot) * this.width;
    if (scope.admits && !scope.admits(node)) {
      cells.fill(NONE, row, row + this.width);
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
    if (this.strategy === "spread") {
      this.fullness[slot] = fullness(node);
    } else {
      cells[row + this.busyColumn] = Math.sign(node.tasks.size);
      cells.set(freeProportions(space, node), row + this.proportionsColumn);
    }
  }

  private summarise(branch: number): void {
    const { cells, width, leaders } = this;
    for (let at = 0; at < width; at++) {
      const left = cells[2 * branch * width + at] as number;
      const right = cells[(2 * branch + 1) * width + at] as number;
      cells[branch * width + at] = left > right ? left : right;
    }
    const left = leaders[2 * branch] as number;
    const right = leaders[2 * branch + 1] as number;
    leaders[branch] = this.leads(right, left) ? right : left;
  }
}
