import { limitUse, NEAR_LIMIT } from "@/lib/engine/findings/roles";
import {
  clusterCapacity,
  countedAgainstLimit,
  lineageBooks,
  namedRoles,
  quotaInForce,
  resourceNames,
  roleAccount,
  weightOf,
} from "@/lib/engine/read";
import type { ClusterState, RoleBook } from "@/lib/engine/state";
import { firstRows } from "@/lib/model/first-rows";
import type { Quota } from "@/lib/model/records";
import { isWithin, ROOT_ROLE } from "@/lib/model/role-path";
import { listRoles, tightestLimit } from "../api/roles";
import type { PageQuery } from "../query";
import { type TablePage, tablePageOf } from "../select";
import { type Palette, paletteOf, type RoleRef } from "./palette";

/** What a quota bar draws. */
export interface QuotaUse {
  readonly resource: string;
  readonly requested: number;
  readonly idleReserved: number;
  readonly waiting: number;
  /** What the limit is measured against. */
  readonly counted: number;
  readonly nearLimit: boolean;
  readonly guarantee: number;
  /** Infinity when there is none. */
  readonly limit: number;
  /** Its limit or, with none, the least of its ancestors' limits and the cluster's capacity. */
  readonly ceiling: number;
}

export function quotaUseOf(state: ClusterState, role: RoleBook, resource: string): QuotaUse {
  const account = roleAccount(role, resource);
  const { requested, idleReserved, waiting, guarantee, limit } = account;
  return {
    resource,
    requested,
    idleReserved,
    waiting,
    counted: countedAgainstLimit(state, account),
    nearLimit: limitUse(state, account) >= NEAR_LIMIT,
    guarantee,
    limit,
    ceiling:
      limit < Infinity
        ? limit
        : Math.min(
            clusterCapacity(state, resource),
            ...lineageBooks(state, role.path).map((one) => roleAccount(one, resource).limit),
          ),
  };
}

export interface TightRole {
  readonly role: RoleRef;
  readonly use: QuotaUse;
}

/** The roles with a limit, on the path to `within` or below it, from the one that has used most of it. */
export function rolesNearestLimit(
  state: ClusterState,
  palette: Palette,
  count: number,
  within: string = ROOT_ROLE,
): { nearest: TightRole[]; limited: number } {
  const limited = namedRoles(state).flatMap((role) => {
    const bears = isWithin(role.path, within) || isWithin(within, role.path);
    const tightest = bears ? tightestLimit(state, role) : undefined;
    return tightest ? [{ role, ...tightest }] : [];
  });
  const nearest = firstRows(
    limited,
    { keyOf: ({ use, role }) => [use, role.path], reversed: 0 },
    count,
  );
  return {
    nearest: nearest.map(({ role, resource }) => ({
      role: palette(role.path),
      use: quotaUseOf(state, role, resource),
    })),
    limited: limited.length,
  };
}

export interface RoleRow {
  readonly role: RoleRef;
  /** Undefined when it was never set. */
  readonly setWeight: number | undefined;
  readonly weight: number;
  readonly quota: Quota | undefined;
  readonly running: number;
  readonly pending: number;
  readonly uses: readonly QuotaUse[];
  /** The resource that runs out first, where the role is limited in several. */
  readonly tightest: string | undefined;
}

export interface RolesView {
  readonly resources: readonly string[];
  readonly total: number;
  readonly limits: ReturnType<typeof rolesNearestLimit>;
  readonly table: TablePage<RoleRow>;
}

export function rolesView(state: ClusterState, query: PageQuery): RolesView {
  const [resources, palette] = [resourceNames(state), paletteOf(state)];
  const { rows, ordering } = listRoles(state, query);
  const rowOf = (role: RoleBook): RoleRow => {
    const tightest = tightestLimit(state, role);
    return {
      role: palette(role.path),
      setWeight: role.record?.weight,
      weight: weightOf(role),
      quota: quotaInForce(role.record),
      running: role.running,
      pending: role.pending,
      uses: resources.map((resource) => quotaUseOf(state, role, resource)),
      tightest: tightest && tightest.use > 0 ? tightest.resource : undefined,
    };
  };
  return {
    resources,
    total: listRoles(state, { role: query.role }).rows.length,
    limits: rolesNearestLimit(state, palette, 1, query.role),
    table: tablePageOf(rows, ordering, query.page, rowOf),
  };
}
