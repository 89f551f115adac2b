/** How the strategies rank the nodes on which a task fits. The lowest cost wins. */
import { nodeAccount, unreservedRoom } from "../read";
import type { NodeBook } from "../state";
import type { Space, Vector } from "./space";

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
export function proportions(space: Space, amounts: Vector): Vector {
  const fractions = space.blank();
  let squares = 0;
  space.totals.forEach((total, at) => {
    if (total < Infinity) squares += (fractions[at] = (amounts[at] as number) / total) ** 2;
  });
  const length = Math.sqrt(squares) || 1;
  for (let at = 0; at < fractions.length; at++) fractions[at] = (fractions[at] as number) / length;
  return fractions;
}

export function freeProportions(space: Space, node: NodeBook): Vector {
  return proportions(
    space,
    space.resources.map((name) => unreservedRoom(nodeAccount(node, name))),
  );
}

/** Without it, a task would open an empty node for the slightest gain in match, and so spread. */
const EMPTY_NODE_PENALTY = 0.25;

/** Costs are whole numbers of this fraction, so that rounding noise never decides a tie. */
const COST_GRAIN = 1e9;

/**
 * `pack`'s cost: how far the node's free resources are from the task's proportions (1 − cosine).
 * The node's proportions start at `offset` in `free`. Raising any of them never raises the cost.
 */
export function mismatch(
  wanted: Vector,
  free: ArrayLike<number>,
  offset: number,
  empty: boolean,
): number {
  let cosine = 0;
  for (let at = 0; at < wanted.length; at++) {
    cosine += (wanted[at] as number) * (free[offset + at] as number);
  }
  return Math.round((1 - cosine + (empty ? EMPTY_NODE_PENALTY : 0)) * COST_GRAIN);
}
