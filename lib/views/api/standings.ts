/** Each role's headroom and share in one state, for setting beside another. */
import { Ledger } from "@/lib/engine/placement/ledger";
import { Space } from "@/lib/engine/placement/space";
import { consumed, quotaInForce, resourceNames, roleAccount, weightOf } from "@/lib/engine/read";
import { allotmentsOf } from "@/lib/engine/shares";
import type { ClusterState } from "@/lib/engine/state";
import { amountsFrom, publicAmounts, toPublic } from "@/lib/model/amounts";
import type { Standing } from "./impact-schema";
import { publicQuota } from "./records";
import { leftFor } from "./schedulers";

const dues = new WeakMap<ClusterState, ReadonlyMap<string, number>>();

/** By role, in cores to two decimals. */
export function duesIn(state: ClusterState): ReadonlyMap<string, number> {
  let known = dues.get(state);
  if (!known) {
    const finite = allotmentsOf(state, "cpu").filter(
      ({ claimant, due }) => !claimant.own && due.busy < Infinity,
    );
    known = new Map(
      finite.map(({ claimant, due }) => [
        claimant.path,
        Math.round(toPublic("cpu", due.busy) * 100) / 100,
      ]),
    );
    dues.set(state, known);
  }
  return known;
}

/** Null for a role that does not exist in the state. */
export function standingsIn(state: ClusterState): (path: string) => Standing | null {
  const [resources, ledger] = [resourceNames(state), new Ledger(state, new Space(state))];
  return (path) => {
    const role = state.roles.get(path);
    if (!role) return null;
    const share = { allocated: 0, total: 1, weight: 1 };
    ledger.measureShare(ledger.tenant(path), false, share);
    const { guarantee, limit } = publicQuota(quotaInForce(role.record));
    return {
      weight: weightOf(role),
      running: role.running,
      pending: role.pending,
      guarantee,
      limit,
      consumed: publicAmounts(amountsFrom(resources, (name) => consumed(roleAccount(role, name)))),
      left: publicAmounts(leftFor(state, path, resources)),
      share: share.allocated / share.total,
      dueBusy: duesIn(state).get(path),
    };
  };
}
