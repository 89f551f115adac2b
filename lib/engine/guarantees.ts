import { parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import { quotaInForce, roleAccount } from "./read";
import type { ClusterState } from "./state";

/**
 * By role, what its children are guaranteed together. A child counts for its own guarantee or its
 * children's, whichever is more. The root's entry is what the whole cluster has promised.
 */
export function guaranteedToChildren(state: ClusterState, resource: string): Map<string, number> {
  const sums = new Map<string, number>();
  const counted = new Map<string, number>();
  for (const { path, record } of state.roles.values()) {
    const own = quotaInForce(record)?.guarantee[resource] ?? 0;
    // Each rise in what a role counts for is passed up, so the order of the roles does not matter.
    for (let [role, promised] = [path, own]; role !== ROOT_ROLE; role = parentOf(role)) {
      const rise = promised - (counted.get(role) ?? 0);
      if (rise <= 0) break;
      counted.set(role, promised);
      promised = (sums.get(parentOf(role)) ?? 0) + rise;
      sums.set(parentOf(role), promised);
    }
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
