/** Effort is counted in looks at one node for one task. These cost so many looks. */
export const COST = { check: 12, move: 400 } as const;

const EFFORT_PER_STEP = 20_000;

/** Repairs have their own allowance, so that what cannot be mended does not hold up the goal. */
export type Allowances = Record<"repairs" | "goal", number>;

/** What bounds a search, and tells it when to yield. */
export class Budget {
  /** Which allowance is being drawn on. */
  purpose: keyof Allowances = "goal";
  /** Some search has stopped because of the bound. */
  ranOut = false;
  spent = 0;
  private spentAtBreath = 0;

  constructor(private readonly left: Allowances) {}

  get isSpent(): boolean {
    if (this.left[this.purpose] > 0) return false;
    this.ranOut = true;
    return true;
  }

  spend(effort: number): void {
    this.spent += effort;
    if (this.purpose === "goal") this.left.goal -= effort;
    else this.left.repairs -= effort;
  }

  needsBreath(): boolean {
    if (this.spent < this.spentAtBreath + EFFORT_PER_STEP) return false;
    this.spentAtBreath = this.spent;
    return true;
  }
}
