/** Divides an amount among siblings by weight. It has no dependencies, so a page can run it too. */

export interface Claim {
  readonly weight: number;
  /** What it gets before weights count: the part of its guarantee and reservations that it wants. */
  readonly floor: number;
  /** The most that it wants and may have. May be Infinity. */
  readonly ceiling: number;
}

function clamp(claim: Claim, level: number): number {
  return Math.min(claim.ceiling, Math.max(claim.floor, level * claim.weight));
}

/** The level at which the claims, each `level × weight` within its bounds, add up to the pool. */
function waterLevel(pool: number, claims: readonly Claim[]): number {
  const bends: { level: number; slope: number }[] = [];
  for (const { weight, floor, ceiling } of claims) {
    bends.push({ level: floor / weight, slope: weight });
    if (ceiling < Infinity) bends.push({ level: ceiling / weight, slope: -weight });
  }
  bends.sort((one, two) => one.level - two.level);
  let filled = claims.reduce((sum, { floor }) => sum + floor, 0);
  let [level, slope] = [0, 0];
  for (const bend of bends) {
    const reached = filled + slope * (bend.level - level);
    if (reached >= pool) break;
    [filled, level, slope] = [reached, bend.level, slope + bend.slope];
  }
  return slope > 0 ? level + (pool - filled) / slope : level;
}

/** Each claim's part, in the order given. Parts are not rounded. */
export function divide(pool: number, claims: readonly Claim[]): number[] {
  const sum = (bound: "floor" | "ceiling"): number =>
    claims.reduce((total, claim) => total + claim[bound], 0);
  if (sum("ceiling") <= pool) return claims.map(({ ceiling }) => ceiling);
  // When even the floors do not fit, it is they that compete.
  const contested =
    sum("floor") > pool
      ? claims.map(({ weight, floor }) => ({ weight, floor: 0, ceiling: floor }))
      : claims;
  const level = waterLevel(pool, contested);
  return contested.map((claim) => clamp(claim, level));
}
