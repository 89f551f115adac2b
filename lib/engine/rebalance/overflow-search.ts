/**
 * Vector bin packing by guided local search. Bins may overflow on the way. Each step makes the move
 * or swap out of one overflowing bin that lowers the weighted overflow most; where none does, that
 * overflow's weight rises, until the search is pushed out of its corner.
 */
import type { Steps } from "@/lib/model/steps";
import type { Budget } from "./budget";

export interface Packing {
  readonly width: number;
  /** A row for each item, and for each bin. Whole numbers, so that sums are exact. */
  readonly sizes: Float64Array;
  readonly limits: Float64Array;
  /** By column, what an overflow of one counts for at first. */
  readonly worth: readonly number[];
  /** By item and bin. */
  readonly allowed: readonly Uint8Array[];
  /** Where each item is, or -1 if it needs a bin. */
  readonly start: readonly number[];
}

const EXCHANGES_PER_LOOK = 4;

export class OverflowSearch {
  readonly binOf: Int32Array;
  private readonly bins: number;
  /** The load less the limit. */
  private readonly over: Float64Array;
  private readonly weights: Float64Array;

  constructor(private readonly packing: Packing) {
    const { width, limits, worth, start } = packing;
    this.bins = limits.length / width;
    this.over = limits.map((limit) => -limit);
    this.weights = limits.map((_, cell) => worth[cell % width] as number);
    this.binOf = new Int32Array(start.length).fill(-1);
    start.forEach((bin, item) => bin >= 0 && this.put(item, bin));
  }

  /** Returns whether every item has a bin and none overflows. */
  *solve(mostSteps: number, budget: Budget): Steps<boolean> {
    if (!this.packing.start.every((bin, item) => bin >= 0 || this.insert(item))) return false;
    for (let [steps, sound, bin] = [0, 0, 0]; sound < this.bins; bin = (bin + 1) % this.bins) {
      if (!this.overflows(bin)) {
        sound++;
        continue;
      }
      if (++steps > mostSteps || budget.isSpent) return false;
      sound = 0;
      budget.spend(this.improve(bin) / EXCHANGES_PER_LOOK);
      if (budget.needsBreath()) yield;
    }
    this.sendHome();
    return true;
  }

  private insert(item: number): boolean {
    let [best, lowest] = [-1, Infinity];
    for (let bin = 0; bin < this.bins; bin++) {
      const rise = this.riseOf(bin, item, -1);
      if (rise < lowest && this.allows(item, bin)) [best, lowest] = [bin, rise];
    }
    if (best >= 0) this.put(item, best);
    return best >= 0;
  }

  /** Returns how many exchanges it looked at. */
  private improve(bin: number): number {
    const { binOf } = this;
    let [lowest, bestItem, bestBin, bestOther, looks] = [-1e-9, -1, -1, -1, 0];
    for (let item = 0; item < binOf.length; item++) {
      if (binOf[item] !== bin) continue;
      looks += this.bins + binOf.length;
      const relief = this.riseOf(bin, -1, item);
      for (let to = 0; to < this.bins; to++) {
        if (to === bin || !this.allows(item, to)) continue;
        const rise = relief + this.riseOf(to, item, -1);
        if (rise < lowest) [lowest, bestItem, bestBin, bestOther] = [rise, item, to, -1];
      }
      for (let other = 0; other < binOf.length; other++) {
        const to = binOf[other] as number;
        if (to === bin) continue;
        const here = this.riseOf(bin, other, item);
        if (here >= 0) continue;
        const rise = here + this.riseOf(to, item, other);
        if (rise >= lowest || !this.allows(item, to) || !this.allows(other, bin)) continue;
        [lowest, bestItem, bestBin, bestOther] = [rise, item, to, other];
      }
    }
    if (bestItem >= 0) this.put(bestItem, bestBin);
    else this.raiseWeights(bin);
    if (bestOther >= 0) this.put(bestOther, bin);
    return looks;
  }

  /** The change in the bin's weighted overflow as one item comes and another goes. -1 is neither. */
  private riseOf(bin: number, coming: number, going: number): number {
    const { width, sizes } = this.packing;
    let rise = 0;
    for (let column = 0; column < width; column++) {
      const before = this.over[bin * width + column] as number;
      let after = before;
      if (coming >= 0) after += sizes[coming * width + column] as number;
      if (going >= 0) after -= sizes[going * width + column] as number;
      const change = (after > 0 ? after : 0) - (before > 0 ? before : 0);
      rise += change * (this.weights[bin * width + column] as number);
    }
    return rise;
  }

  private raiseWeights(bin: number): void {
    const { width, worth } = this.packing;
    for (let column = 0; column < width; column++) {
      const cell = bin * width + column;
      if ((this.over[cell] as number) <= 0) continue;
      this.weights[cell] = (this.weights[cell] as number) + (worth[column] as number);
    }
  }

  /** Undoes the moves that the solution does not need. */
  private sendHome(): void {
    for (let changed = true; changed;) {
      changed = false;
      this.packing.start.forEach((home, item) => {
        if (home < 0 || this.binOf[item] === home || this.riseOf(home, item, -1) > 0) return;
        this.put(item, home);
        changed = true;
      });
    }
  }

  private overflows(bin: number): boolean {
    const { width } = this.packing;
    for (let cell = bin * width; cell < (bin + 1) * width; cell++) {
      if ((this.over[cell] as number) > 0) return true;
    }
    return false;
  }

  private allows(item: number, bin: number): boolean {
    return (this.packing.allowed[item] as Uint8Array)[bin] === 1;
  }

  private put(item: number, bin: number): void {
    const { width, sizes } = this.packing;
    const old = this.binOf[item] as number;
    for (let column = 0; column < width; column++) {
      const size = sizes[item * width + column] as number;
      if (old >= 0)
        this.over[old * width + column] = (this.over[old * width + column] as number) - size;
      this.over[bin * width + column] = (this.over[bin * width + column] as number) + size;
    }
    this.binOf[item] = bin;
  }
}
