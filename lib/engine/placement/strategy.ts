/** How the strategies rank the nodes on which a task fits. The lowest cost wins. */
import { nodeAccount, unreservedRoom } from "../read";
import type { NodeBook } from "../state";
import type { Total } from "./dominant-share";

/** `spread`'s cost: the used fraction of the node's fullest resource. */
export function fullness(node: NodeBook): number {
  let fullest = 0;
  for (const { capacity, requested } of node.accounts.values()) {
    if (capacity > 0) fullest = Math.max(fullest, requested / capacity);
  }
  return fullest;
}

/**
 * Amounts as a direction: each a fraction of the cluster's total, the whole scaled to length 1.
 * All zeros stay zeros.
 */
export function proportions(
  totals: readonly Total[],
  amountOf: (resource: string) => number,
): Float64Array {
  const fractions = totals.map(({ resource, total }) => amountOf(resource) / total);
  const length = Math.hypot(...fractions) || 1;
  return Float64Array.from(fractions, (fraction) => fraction / length);
}

export function freeProportions(totals: readonly Total[], node: NodeBook): Float64Array {
  return proportions(totals, (resource) => unreservedRoom(nodeAccount(node, resource)));
}

/** Without it, a task would open an empty node for the slightest gain in match, and so spread. */
const EMPTY_NODE_PENALTY = 0.25;

/** Costs are whole numbers of this fraction, so that rounding noise never decides a tie. */
const COST_GRAIN = 1e9;

/**
 * `pack`'s cost: how far the node's free resources are from the task's proportions (1 − cosine).
 * The node's proportions start at `offset` in `free`.
 */
export function mismatch(
  wanted: Float64Array,
  free: Float64Array,
  offset: number,
  empty: boolean,
): number {
  let cosine = 0;
  for (let at = 0; at < wanted.length; at++) {
    cosine += (wanted[at] as number) * (free[offset + at] as number);
  }
  return Math.round((1 - cosine + (empty ? EMPTY_NODE_PENALTY : 0)) * COST_GRAIN);
}
