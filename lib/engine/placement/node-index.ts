/** Finds the best node with enough room, among all of them, without visiting them all. */
import { compareText } from "@/lib/model/order";
import type { Strategy } from "@/lib/model/settings";
import { nodeAccount } from "../read";
import type { NodeBook } from "../state";
import type { Total } from "./dominant-share";
import { freeProportions, fullness, mismatch } from "./strategy";

export interface IndexShape {
  readonly strategy: Strategy;
  /** The dimensions of `Demand.amounts`. */
  readonly resources: readonly string[];
  readonly totals: readonly Total[];
}

export interface Demand {
  readonly amounts: Float64Array;
  readonly proportions: Float64Array;
}

/** At most how much a task could get on the node. Negative takes the node out of the search. */
export type RoomOf = (node: NodeBook, resource: string) => number;

const NONE = -1;
const REMEMBERED_MISSES = 256;

/**
 * A complete binary tree in arrays, with a node at each leaf. Each branch knows the most room below
 * it, per resource, and its least full node. Leaves are ordered by size so that a request too large
 * for a kind of machine rules them all out at once. Room may only shrink while an index is in use.
 */
export class NodeIndex {
  private readonly nodes: NodeBook[];
  private readonly slotByName = new Map<string, number>();
  private readonly leaves: number;
  private readonly width: number;
  private readonly room: Float64Array;
  private readonly leastFull: Int32Array;
  private readonly fullness: Float64Array;
  private readonly nameRank: Int32Array;
  private readonly proportions: Float64Array;
  private readonly empty: Uint8Array;
  /** Demands for which no node had room. One at least as large needs no search. */
  private readonly misses: Float64Array[] = [];

  constructor(
    nodes: readonly NodeBook[],
    private readonly shape: IndexShape,
    private readonly roomOf: RoomOf,
  ) {
    const bySize = nodes
      .toSorted((one, two) => compareText(one.record.name, two.record.name))
      .map((node, rank) => ({
        node,
        rank,
        cpu: nodeAccount(node, "cpu").capacity,
        memory: nodeAccount(node, "memory").capacity,
        gpu: nodeAccount(node, "gpu").capacity,
      }))
      .sort((one, two) => one.gpu - two.gpu || one.cpu - two.cpu || one.memory - two.memory || 0);
    this.nodes = bySize.map(({ node }) => node);
    this.nameRank = Int32Array.from(bySize.map(({ rank }) => rank));
    this.leaves = 2 ** Math.ceil(Math.log2(Math.max(1, nodes.length)));
    this.width = shape.resources.length;
    this.room = new Float64Array(2 * this.leaves * this.width).fill(NONE);
    this.leastFull = new Int32Array(2 * this.leaves).fill(NONE);
    this.fullness = new Float64Array(nodes.length);
    this.proportions = new Float64Array(nodes.length * shape.totals.length);
    this.empty = new Uint8Array(nodes.length);

    this.nodes.forEach((node, slot) => {
      this.slotByName.set(node.record.name, slot);
      this.measure(slot, node);
    });
    for (let branch = this.leaves - 1; branch > 0; branch--) this.summarise(branch);
  }

  /** Takes note of a node's new book. A node that is not in the index is ignored. */
  update(node: NodeBook): void {
    const slot = this.slotByName.get(node.record.name);
    if (slot === undefined) return;
    this.measure(slot, node);
    for (let branch = (this.leaves + slot) >> 1; branch > 0; branch >>= 1) this.summarise(branch);
  }

  /** The strategy's choice among the nodes that have room and that `accepts` agrees to. */
  find(demand: Demand, accepts: (node: NodeBook) => boolean): NodeBook | undefined {
    const { amounts } = demand;
    if (!this.hasRoom(1, amounts)) return undefined;
    if (this.misses.some((miss) => miss.every((least, at) => least <= (amounts[at] as number)))) {
      return undefined;
    }
    let anyHadRoom = false;
    const takes = (slot: number): boolean => {
      anyHadRoom = true;
      return accepts(this.nodes[slot] as NodeBook);
    };
    const slot =
      this.shape.strategy === "spread"
        ? this.leastFullBelow(1, amounts, takes, NONE)
        : this.bestMatch(demand, takes);
    if (!anyHadRoom && this.misses.length < REMEMBERED_MISSES) this.misses.push(amounts);
    return slot === NONE ? undefined : this.nodes[slot];
  }

  private leastFullBelow(
    branch: number,
    amounts: Float64Array,
    takes: (slot: number) => boolean,
    best: number,
  ): number {
    const slot = this.leastFull[branch] as number;
    if (!this.isLessFull(slot, best) || !this.hasRoom(branch, amounts)) return best;
    if (branch >= this.leaves) return takes(slot) ? slot : best;
    const nearer = this.leastFull[2 * branch] === slot ? 2 * branch : 2 * branch + 1;
    const found = this.leastFullBelow(nearer, amounts, takes, best);
    return found === slot ? found : this.leastFullBelow(nearer ^ 1, amounts, takes, found);
  }

  /** The cost depends on the task, so every node with room is looked at. */
  private bestMatch(demand: Demand, takes: (slot: number) => boolean): number {
    const { nameRank, proportions, empty, leaves } = this;
    const wanted = demand.proportions;
    let [best, lowest] = [NONE, Infinity];
    for (let slot = 0; slot < this.nodes.length; slot++) {
      if (!this.hasRoom(leaves + slot, demand.amounts)) continue;
      const cost = mismatch(wanted, proportions, slot * wanted.length, empty[slot] === 1);
      if (cost > lowest) continue;
      if (cost === lowest && (nameRank[slot] as number) > (nameRank[best] as number)) continue;
      if (takes(slot)) [best, lowest] = [slot, cost];
    }
    return best;
  }

  private hasRoom(branch: number, amounts: Float64Array): boolean {
    const offset = branch * this.width;
    for (let at = 0; at < this.width; at++) {
      if ((this.room[offset + at] as number) < (amounts[at] as number)) return false;
    }
    return true;
  }

  private isLessFull(one: number, two: number): boolean {
    if (one === NONE || two === NONE) return one !== NONE;
    const difference = (this.fullness[one] as number) - (this.fullness[two] as number);
    return (difference || (this.nameRank[one] as number) - (this.nameRank[two] as number)) < 0;
  }

  private measure(slot: number, node: NodeBook): void {
    const { resources, strategy, totals } = this.shape;
    const leaf = this.leaves + slot;
    this.nodes[slot] = node;
    resources.forEach((resource, at) => {
      this.room[leaf * this.width + at] = this.roomOf(node, resource);
    });
    this.leastFull[leaf] = slot;
    if (strategy === "spread") {
      this.fullness[slot] = fullness(node);
    } else {
      this.proportions.set(freeProportions(totals, node), slot * totals.length);
      this.empty[slot] = node.tasks.size === 0 ? 1 : 0;
    }
  }

  private summarise(branch: number): void {
    const { room, width, leastFull } = this;
    for (let at = 0; at < width; at++) {
      const left = room[2 * branch * width + at] as number;
      const right = room[(2 * branch + 1) * width + at] as number;
      room[branch * width + at] = left > right ? left : right;
    }
    const left = leastFull[2 * branch] as number;
    const right = leastFull[2 * branch + 1] as number;
    leastFull[branch] = this.isLessFull(right, left) ? right : left;
  }
}
