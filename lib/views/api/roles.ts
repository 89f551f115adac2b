import { limitUse } from "@/lib/engine/findings/roles";
import {
  consumed,
  namedRoles,
  quotaInForce,
  resourceNames,
  roleAccount,
  weightOf,
} from "@/lib/engine/read";
import type { ClusterState, RoleAccount, RoleBook } from "@/lib/engine/state";
import { amountsFrom, type PublicAmounts, publicAmounts } from "@/lib/model/amounts";
import type { Ordering, SortKey } from "@/lib/model/first-rows";
import { naturalKey } from "@/lib/model/order";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { isWithin, lastSegment, lineageOf, parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import { amountColumn, type Column, isoTime, type Listing } from "../listing";
import { type Filter, sortOf, textMatcher } from "../query";
import { computed, writtenColumn } from "./csv-columns";
import { publicQuota } from "./records";
import { resourceQuotaItems } from "./resource-quotas";
import type { RoleItem } from "./schemas";

/** The limited resource of which the role has used most, which is the one that runs out first. */
export function tightestLimit(
  state: ClusterState,
  role: RoleBook,
): { resource: string; use: number } | undefined {
  return Object.keys(quotaInForce(role.record)?.limit ?? {})
    .map((resource) => ({ resource, use: limitUse(state, roleAccount(role, resource)) }))
    .sort((one, two) => (one.use === two.use ? 0 : two.use - one.use))[0];
}

/** The matches with their ancestors, so that the rows are still a tree. */
function rolesPassing(state: ClusterState, filter: Filter): RoleBook[] {
  const { role = ROOT_ROLE, status } = filter;
  const matches = textMatcher(filter);
  const found = namedRoles(state).filter(
    (one) => isWithin(one.path, role) && (!status || one[status] > 0) && matches(() => [one.path]),
  );
  const shown = new Set(found.flatMap(({ path }) => lineageOf(path)));
  return namedRoles(state).filter(({ path }) => shown.has(path));
}

/** Each role follows its parent. The chosen column orders siblings. */
function treeOrdering(state: ClusterState, filter: Filter): Ordering<RoleBook> {
  const { column, resource, descending } = sortOf(filter);
  const valueOf = (role: RoleBook): number => {
    if (column === "consumed") return consumed(roleAccount(role, resource));
    if (column === "limit") return tightestLimit(state, role)?.use ?? -1;
    if (column === "weight") return weightOf(role);
    return column === "running" || column === "pending" ? role[column] : 0;
  };
  const keys = new Map<string, SortKey>([[ROOT_ROLE, []]]);
  const keyAt = (path: string): SortKey => {
    let key = keys.get(path);
    if (!key) {
      const value = valueOf(state.roles.get(path) as RoleBook);
      const name = lastSegment(path);
      key = [...keyAt(parentOf(path)), descending ? 0 - value : value, naturalKey(name), name];
      keys.set(path, key);
    }
    return key;
  };
  return { keyOf: ({ path }) => keyAt(path) };
}

export function listRoles(state: ClusterState, filter: Filter): Listing<RoleBook, RoleItem> {
  const resources = resourceNames(state);
  const measures = {
    requested: (account) => account.requested,
    consumed,
    pending: (account) => account.waiting,
    owed: (account) => account.owed,
    "limits of tasks": (account) => account.limits,
  } satisfies Record<string, (account: RoleAccount) => number>;
  const totals = (role: RoleBook, measure: keyof typeof measures): PublicAmounts =>
    publicAmounts(amountsFrom(resources, (one) => measures[measure](roleAccount(role, one))));
  return {
    rows: rolesPassing(state, filter),
    ordering: treeOrdering(state, filter),
    itemOf: (role) => ({
      path: role.path,
      weight: weightOf(role),
      ...publicQuota(quotaInForce(role.record)),
      requested: totals(role, "requested"),
      resourceQuotas: resourceQuotaItems(role.record?.namespace),
      consumed: totals(role, "consumed"),
      limits: totals(role, "limits of tasks"),
      uncapped: Object.fromEntries(
        GOVERNED_RESOURCES.map((one) => [one, role.running - roleAccount(role, one).capped]),
      ),
      rules: role.record?.rules,
      pendingRequests: totals(role, "pending"),
      owed: totals(role, "owed"),
      running: role.running,
      pending: role.pending,
    }),
    columns: () => [
      ["role", ({ path }) => path],
      ["weight", ({ record }) => record?.weight ?? null],
      computed(["effective weight", weightOf]),
      computed(["running tasks", ({ running }) => running]),
      computed(["pending tasks", ({ pending }) => pending]),
      ...resources.flatMap((resource): Column<RoleBook>[] => [
        ...(["guarantee", "limit"] as const).map((part) =>
          writtenColumn(resource, part, (role: RoleBook) => quotaInForce(role.record)?.[part]),
        ),
        ...Object.entries(measures).map(([measure, amountOf]) =>
          computed(
            amountColumn(resource, measure, (role: RoleBook) =>
              amountOf(roleAccount(role, resource)),
            ),
          ),
        ),
      ]),
      computed(["quota expires", ({ record }) => isoTime(quotaInForce(record)?.expiresAt) ?? null]),
    ],
  };
}
