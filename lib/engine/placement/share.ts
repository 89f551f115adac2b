/** `allocated ÷ total ÷ weight`, kept as its three integers so that shares compare exactly. */
export interface Share {
  allocated: number;
  total: number;
  /** In millionths. */
  weight: number;
}

/** Far more than two multiplications of doubles can be off by. */
const ROUNDING_MARGIN = 1e-12;

/** A small integer, which unlike a difference needs no box to be returned in. */
function order(left: number, right: number): number {
  return left < right ? -1 : left > right ? 1 : 0;
}

export function compareShares(one: Share, two: Share): number {
  if (one.total === two.total && one.weight === two.weight)
    return order(one.allocated, two.allocated);
  const left = one.allocated * two.total * two.weight;
  const right = two.allocated * one.total * one.weight;
  if (left === 0 || Math.abs(left - right) > left * ROUNDING_MARGIN) return order(left, right);
  return Number(
    BigInt(one.allocated) * BigInt(two.total) * BigInt(two.weight) -
      BigInt(two.allocated) * BigInt(one.total) * BigInt(one.weight),
  );
}
