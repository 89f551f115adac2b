import { amountOf } from "@/lib/model/amounts";
import { depthOf, parentOf } from "@/lib/model/role-path";
import { namedRoles, quotaInForce, roleAccount } from "./read";
import type { ClusterState } from "./state";

/**
 * By role, what its children are guaranteed together. A child counts for its own guarantee or its
 * children's, whichever is more. The root's entry is what the whole cluster has promised.
 */
export function guaranteedToChildren(state: ClusterState, resource: string): Map<string, number> {
  const sums = new Map<string, number>();
  const deepestFirst = namedRoles(state)
    .map((role) => ({ role, depth: depthOf(role.path) }))
    .sort((one, two) => two.depth - one.depth);
  for (const { role } of deepestFirst) {
    const own = amountOf(quotaInForce(role.record)?.guarantee ?? {}, resource);
    const promised = Math.max(own, sums.get(role.path) ?? 0);
    const parent = parentOf(role.path);
    if (promised > 0) sums.set(parent, (sums.get(parent) ?? 0) + promised);
  }
  return sums;
}

export interface GuaranteeBound {
  readonly name: "guarantee" | "limit";
  readonly amount: number;
}

/** The most that a role's children may be guaranteed: its own guarantee, or else its limit. */
export function boundOnChildren(
  state: ClusterState,
  path: string,
  resource: string,
): GuaranteeBound {
  const role = state.roles.get(path);
  const guarantee = quotaInForce(role?.record)?.guarantee[resource];
  return guarantee === undefined
    ? { name: "limit", amount: roleAccount(role, resource).limit }
    : { name: "guarantee", amount: guarantee };
}
