/** How evenly one column of the board is loaded, and whether its thresholds call for a rebalance. */
import type { Goal } from "@/lib/model/rebalancing";
import { scaleOf } from "@/lib/model/resources";
import { DEFAULT_METRIC, metricOf, type MetricSettings } from "@/lib/model/settings";
import type { Board } from "./board";

export class Metric {
  /** Undefined for the count of tasks that request nothing. */
  readonly resource: string | undefined;
  readonly settings: MetricSettings;
  /** The active nodes that have some of it. */
  readonly nodes: readonly number[];
  /** The size of an unlimited node, if any is: that of the largest other, or else one whole unit. */
  readonly unlimitedAs: number | undefined;
  private readonly activity: number;
  private readonly largestSize: number;

  constructor(
    private readonly board: Board,
    readonly column: number,
  ) {
    const resource = (this.resource = board.resources[column]);
    const scale = resource === undefined ? 1 : scaleOf(resource);
    this.settings = resource ? metricOf(board.state.cluster.settings, resource) : DEFAULT_METRIC;
    this.activity = Math.round(this.settings.activityThreshold * scale);
    this.nodes = board.active.filter((node) => board.capacityAt(node, column) > 0);
    let [largest, anyUnlimited] = [0, false];
    for (const node of this.nodes) {
      const capacity = board.capacityAt(node, column);
      if (capacity === Infinity) anyUnlimited = true;
      else largest = Math.max(largest, capacity);
    }
    this.unlimitedAs = anyUnlimited ? largest || scale : undefined;
    this.largestSize = this.unlimitedAs ?? Infinity;
  }

  sizeOf(node: number): number {
    return Math.min(this.board.capacityAt(node, this.column), this.largestSize);
  }

  loadOn(node: number): number {
    return this.board.loadAt(node, this.column);
  }

  /** What balancing evens out, so that a node twice the size takes twice the load. */
  levelOf(node: number): number {
    return this.loadOn(node) / this.sizeOf(node);
  }

  /** Of the levels. In the mean and the variance, each node counts by its size. */
  spread(): { size: number; mean: number; variance: number; range: number } {
    let size = 0;
    let load = 0;
    for (const node of this.nodes) {
      size += this.sizeOf(node);
      load += this.loadOn(node);
    }
    if (load === 0) return { size, mean: 0, variance: 0, range: 0 };
    const mean = load / size;
    let squares = 0;
    for (const node of this.nodes) squares += this.sizeOf(node) * (this.levelOf(node) - mean) ** 2;
    const { most, least } = this.extremesOf(this.nodes);
    return {
      size,
      mean,
      variance: squares / size,
      range: this.levelOf(most) - this.levelOf(least),
    };
  }

  /** There must be some. Ties go to the name. */
  extremesOf(nodes: readonly number[]): { most: number; least: number } {
    let most = nodes[0] as number;
    let least = most;
    let [highest, lowest] = [this.levelOf(most), this.levelOf(least)];
    for (const node of nodes) {
      const level = this.levelOf(node);
      if (level > highest) [most, highest] = [node, level];
      if (level < lowest) [least, lowest] = [node, level];
    }
    return { most, least };
  }

  isCrossed(goal: Goal): boolean {
    const { weight, balancingThreshold } = this.settings;
    const isBusy = (node: number): boolean => this.loadOn(node) > this.activity;
    if (weight === 0 || balancingThreshold === 0 || !this.nodes.some(isBusy)) return false;
    if (goal === "balance") return this.isUneven(this.nodes);
    return (
      balancingThreshold === 1 ||
      this.domains().some(
        (nodes) => nodes.length > 1 && nodes.every(isBusy) && !this.isUneven(nodes),
      )
    );
  }

  /** Equality does not count, and nor does a difference of one stored unit. */
  private isUneven(nodes: readonly number[]): boolean {
    const { most, least } = this.extremesOf(nodes);
    // The least load, as it would be on a node of the other's size.
    const floor = this.loadOn(least) * (this.sizeOf(most) / this.sizeOf(least));
    const peak = this.loadOn(most);
    return peak > floor + 1 && peak / floor > this.settings.balancingThreshold;
  }

  /** The nodes of each fault domain and each upgrade domain. Those that have none go together. */
  private domains(): number[][] {
    const domains = new Map<string, number[]>();
    for (const node of this.nodes) {
      const { faultDomain, upgradeDomain } = this.board.book(node).record;
      const keys = [faultDomain && `f${faultDomain}`, upgradeDomain && `u${upgradeDomain}`];
      for (const key of faultDomain || upgradeDomain ? keys : ["none"]) {
        if (key && !domains.get(key)?.push(node)) domains.set(key, [node]);
      }
    }
    return [...domains.values()];
  }
}
