/** Whether limits and guarantees allow a placement: no slack may go below zero, or further below. */
import { amountOf } from "@/lib/model/amounts";
import type { Draw } from "@/lib/model/records";
import { isWithin, ROOT_ROLE } from "@/lib/model/role-path";
import type { Charge } from "../charges";
import { clusterFree, consumed, roleAccount } from "../read";
import type { ClusterState, RoleBook } from "../state";

export interface Obstacle {
  /** `limit` and `full` are outright. `held` is room that exists, but is owed below `role`. */
  readonly kind: "limit" | "full" | "held";
  readonly role: string;
  readonly resource: string;
}

function breaks(slack: number, change: number): boolean {
  return change < 0 && slack + change < 0;
}

/** What a subtree's own reservations supply was consumed already, while idle. */
function drawnWithin(
  state: ClusterState,
  draws: readonly Draw[],
  role: string,
  resource: string,
): number {
  let drawn = 0;
  for (const { reservation, amounts } of draws) {
    const owner = state.reservations.get(reservation)?.record.role;
    if (owner !== undefined && isWithin(owner, role)) drawn += amountOf(amounts, resource);
  }
  return drawn;
}

/** `lineage` runs from the task's role up to the root. */
export function obstacleTo(
  state: ClusterState,
  lineage: readonly RoleBook[],
  charges: readonly Charge[],
  draws: readonly Draw[],
): Obstacle | undefined {
  // Where pending tasks count, the limits had their say when the task was admitted.
  const limitsBind = !state.cluster.settings.quotaCountsPending;
  for (const { resource, request } of charges) {
    if (request === 0) continue;
    // How much less the role in hand would owe its children.
    let repaid = 0;
    for (const book of lineage) {
      const role = book.path;
      const account = roleAccount(book, resource);
      const rise = request - drawnWithin(state, draws, role, resource);
      if (limitsBind || role === ROOT_ROLE) {
        const room =
          role === ROOT_ROLE ? clusterFree(state, resource) : account.limit - consumed(account);
        if (breaks(room, -rise)) {
          return { kind: role === ROOT_ROLE ? "full" : "limit", role, resource };
        }
        if (breaks(room - account.owedToChildren, repaid - rise)) {
          return { kind: "held", role, resource };
        }
      }
      const unmet = account.guarantee - consumed(account) - rise;
      repaid = account.owed - Math.max(0, unmet, account.owedToChildren - repaid);
    }
  }
  return undefined;
}

/** Whether the task goes ahead of the others: its role or an ancestor lacks something it requests. */
export function servesGuarantee(lineage: readonly RoleBook[], charges: readonly Charge[]): boolean {
  return charges.some(
    ({ resource, request }) =>
      request > 0 &&
      lineage.some((role) => {
        const account = roleAccount(role, resource);
        return consumed(account) < account.guarantee;
      }),
  );
}
