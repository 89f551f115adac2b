import { type Allotment, allotmentsOf } from "@/lib/engine/shares";
import type { ClusterState } from "@/lib/engine/state";
import { toPublic } from "@/lib/model/amounts";
import { naturalKey } from "@/lib/model/order";
import { isWithin, ROOT_ROLE } from "@/lib/model/role-path";
import { covers } from "@/lib/model/sight";
import { amountColumn, type Listing } from "../listing";
import { type Filter, textMatcher } from "../query";
import { behind } from "../seen";
import type { ShareItem } from "./schemas";

export function listShares(state: ClusterState, filter: Filter): Listing<Allotment, ShareItem> {
  const { resource = "cpu", role = ROOT_ROLE } = filter;
  const { whole, sight } = behind(state);
  const matches = textMatcher(filter);
  const rounded = (amount: number): number => toPublic(resource, Math.round(amount));
  return {
    rows: allotmentsOf(whole, resource).filter(
      ({ claimant: { path } }) =>
        path !== ROOT_ROLE && isWithin(path, role) && covers(sight, path) && matches(() => [path]),
    ),
    ordering: {
      keyOf: ({ claimant: { path, own } }) => [
        ...path.split("/").flatMap((segment) => [naturalKey(segment), segment]),
        ...(own ? [""] : []),
      ],
    },
    itemOf: ({ claimant, due }) => ({
      role: claimant.path,
      own: claimant.own,
      resource,
      weight: claimant.stakes.busy.weight,
      dueBusy: due.busy === Infinity ? undefined : rounded(due.busy),
      dueToday: rounded(due.today),
      holding: rounded(claimant.holding),
    }),
    columns: () => [
      ["role", ({ claimant: { path, own } }) => (own ? `${path} (own work)` : path)],
      ["weight", ({ claimant }) => claimant.stakes.busy.weight],
      amountColumn(resource, "due with everyone busy", ({ due }) => Math.round(due.busy)),
      amountColumn(resource, "due at today's demand", ({ due }) => Math.round(due.today)),
      amountColumn(resource, "holding now", ({ claimant }) => claimant.holding),
    ],
  };
}
