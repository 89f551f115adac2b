import { RATIO_SCALE } from "@/lib/model/fields";
import { clusterCapacity, roleAccount, weightOf } from "../read";
import type { ClusterState, RoleBook } from "../state";

/** `allocated ÷ total ÷ weight`, kept as its three integers so that shares compare exactly. */
export interface Share {
  readonly resource: string | undefined;
  readonly allocated: number;
  readonly total: number;
  /** In millionths. */
  readonly weight: number;
}

export interface Total {
  readonly resource: string;
  readonly total: number;
}

/** The resources of which one can hold a fraction. */
export function shareableTotals(state: ClusterState): Total[] {
  return [...state.room.keys()]
    .sort()
    .map((resource) => ({ resource, total: clusterCapacity(state, resource) }))
    .filter(({ total }) => total > 0 && total < Infinity);
}

/** Far more than two multiplications of doubles can be off by. */
const ROUNDING_MARGIN = 1e-12;

export function compareShares(one: Share, two: Share): number {
  if (one.total === two.total && one.weight === two.weight) return one.allocated - two.allocated;
  const left = one.allocated * two.total * two.weight;
  const right = two.allocated * one.total * one.weight;
  if (left === 0 || Math.abs(left - right) > left * ROUNDING_MARGIN) return left - right;
  return Number(
    BigInt(one.allocated) * BigInt(two.total) * BigInt(two.weight) -
      BigInt(two.allocated) * BigInt(one.total) * BigInt(one.weight),
  );
}

/** The share of a role's subtree, or with `own` of its own work, which has weight 1. */
export function dominantShare(role: RoleBook, totals: readonly Total[], own: boolean): Share {
  const weight = own ? RATIO_SCALE : Math.round(weightOf(role) * RATIO_SCALE);
  let dominant: Share = { resource: undefined, allocated: 0, total: 1, weight };
  for (const { resource, total } of totals) {
    const account = roleAccount(role, resource);
    const allocated = own ? account.ownRequested : account.requested;
    if (allocated === 0) continue;
    const share = { resource, allocated, total, weight };
    if (compareShares(share, dominant) > 0) dominant = share;
  }
  return dominant;
}
