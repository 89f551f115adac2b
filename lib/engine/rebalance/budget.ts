/** Effort is counted in looks at one node for one task. These cost so many looks. */
export const COST = { check: 12, move: 400 } as const;

const EFFORT_PER_STEP = 20_000;

/** What bounds a search, and tells it when to yield. */
export class Budget {
  /** Some search has stopped because of the bound. */
  ranOut = false;
  private spent = 0;
  private spentAtBreath = 0;

  constructor(private limit: number) {}

  get isSpent(): boolean {
    if (this.spent < this.limit) return false;
    return (this.ranOut = true);
  }

  spend(effort: number): void {
    this.spent += effort;
  }

  needsBreath(): boolean {
    if (this.spent < this.spentAtBreath + EFFORT_PER_STEP) return false;
    this.spentAtBreath = this.spent;
    return true;
  }

  /** Keeps half of what is left for later. Returns the function that releases it. */
  holdBackHalf(): () => void {
    const { limit } = this;
    this.limit = (this.spent + limit) / 2;
    return () => void (this.limit = limit);
  }
}
