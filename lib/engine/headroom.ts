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

/** Whether a limit on its path leaves nothing of the resource, or too little for a waiting request that large. */
export function isAtLimit(
  state: ClusterState,
  path: string,
  resource: string,
  largestWaiting: number,
): boolean {
  const { left } = headroomOf(state, path, resource);
  // Where pending tasks count, those that wait are within the limit already.
  return left <= 0 || (!state.cluster.settings.quotaCountsPending && largestWaiting > left);
}
