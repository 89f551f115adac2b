import { countedAgainstLimit, lineageBooks, roleAccount } from "./read";
import type { ClusterState } from "./state";

export interface Headroom {
  /** Infinity under no limit, and below zero past one. */
  readonly left: number;
  /** The role whose limit it is. */
  readonly holder: string | undefined;
}

/** What the tightest limit on the role's path has left. */
export function headroomOf(state: ClusterState, path: string, resource: string): Headroom {
  let tightest: Headroom = { left: Infinity, holder: undefined };
  for (const role of lineageBooks(state, path)) {
    const account = roleAccount(role, resource);
    const left = account.limit - countedAgainstLimit(state, account);
    if (left < Infinity && left <= tightest.left) tightest = { left, holder: role.path };
  }
  return tightest;
}
