import { resourceNames } from "@/lib/engine/read";
import { type Allotment, allotmentsOf, type Claimant, type Scenario } from "@/lib/engine/shares";
import type { Claim } from "@/lib/engine/shares-division";
import type { ClusterState } from "@/lib/engine/state";
import { naturalKey } from "@/lib/model/order";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { type PageQuery, sortOf, textMatcher } from "../query";
import { firstRows, type Ordering, type TablePage, tablePageOf } from "../select";
import { paletteOf, type RoleRef } from "./palette";

/** Up to this many rows, the roles' children are shown beneath them. */
const ROWS_WITH_CHILDREN = 40;

/** All that the browser needs to divide the resource again under other weights. */
export interface ShareRow extends Pick<
  Claimant,
  "own" | "holding" | "demand" | "guarantee" | "limit"
> {
  readonly role: RoleRef;
  readonly claims: Readonly<Record<Scenario, Claim>>;
  readonly hasChildren: boolean;
  readonly children: readonly ShareRow[];
}

export interface SharesView {
  readonly resource: string;
  readonly resources: readonly string[];
  /** The role whose children are shown. */
  readonly scope: string;
  /** What the scope has to divide. */
  readonly pool: Readonly<Record<Scenario, number>>;
  readonly rows: readonly ShareRow[];
  /** Positions in `rows`. */
  readonly table: TablePage<number>;
}

function orderingOf(query: PageQuery, allotments: readonly Allotment[]): Ordering<Claimant> {
  const { column, descending } = sortOf(query);
  const dues = new Map(allotments.map(({ claimant, due }) => [claimant, due]));
  const valueOf = (claimant: Claimant): number | string => {
    if (column === "busy" || column === "today") return dues.get(claimant)?.[column] ?? 0;
    if (column === "weight") return claimant.stakes.busy.weight;
    return column === "holding" ? claimant.holding : naturalKey(claimant.path);
  };
  return { keyOf: (one) => [valueOf(one), one.path], reversed: descending ? 0 : undefined };
}

export function sharesView(state: ClusterState, query: PageQuery): SharesView {
  const [palette, resources] = [paletteOf(state), resourceNames(state)];
  const resource = resources.find((name) => name === query.resource) ?? "cpu";
  const allotments = allotmentsOf(state, resource);
  const at = (path: string | undefined): Allotment | undefined =>
    allotments.find(({ claimant }) => claimant.path === path && claimant.children.length > 0);
  const scope = at(query.role) ?? at(ROOT_ROLE);
  const claimants = scope?.claimant.children ?? [];
  const ordering = orderingOf(query, allotments);

  const rowOf = (claimant: Claimant, withChildren: boolean): ShareRow => {
    const { path, own, holding, demand, guarantee, limit, stakes, children } = claimant;
    const shown = withChildren ? firstRows(children, ordering, children.length) : [];
    return {
      role: palette(path),
      own,
      holding,
      demand,
      guarantee,
      limit,
      claims: stakes,
      hasChildren: children.length > 0,
      children: shown.map((child) => rowOf(child, false)),
    };
  };
  const rowCount = claimants.reduce((sum, { children }) => sum + 1 + children.length, 0);
  const matches = textMatcher(query);
  const positions = new Map(claimants.map((claimant, position) => [claimant, position]));
  return {
    resource,
    resources,
    scope: scope?.claimant.path ?? ROOT_ROLE,
    pool: scope?.due ?? { busy: 0, today: 0 },
    rows: claimants.map((claimant) => rowOf(claimant, rowCount <= ROWS_WITH_CHILDREN)),
    table: tablePageOf(
      claimants.filter((one) => matches(() => [one, ...one.children].map(({ path }) => path))),
      ordering,
      query.page,
      (claimant) => positions.get(claimant) ?? 0,
    ),
  };
}
