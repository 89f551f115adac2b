import { resourceNames } from "@/lib/engine/read";
import { type Allotment, allotmentsOf, type Claimant, type Scenario } from "@/lib/engine/shares";
import type { Claim } from "@/lib/engine/shares-division";
import type { ClusterState } from "@/lib/engine/state";
import { firstRows, type Ordering } from "@/lib/model/first-rows";
import { naturalKey } from "@/lib/model/order";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { covers, isWhole, OTHERS, type Sight } from "@/lib/model/sight";
import { type PageQuery, sortOf, textMatcher } from "../query";
import { behind } from "../seen";
import { type TablePage, tablePageOf } from "../select";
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

/**
 * In place of the cluster's division: the granted roles and one rival for the rest, each assured of
 * what it is due. So a weight below a granted role can be tried, and no other team's is given away.
 */
function divisionSeen(allotments: readonly Allotment[], sight: Sight): Allotment[] {
  const [root] = allotments;
  if (isWhole(sight) || !root) return [...allotments];
  const inSight = allotments.filter(({ claimant }) => covers(sight, claimant.path));
  const tops = inSight.filter(({ claimant: { path, own } }) => !own && sight.includes(path));
  const assured = (claimant: Claimant, due: Allotment["due"]): Allotment => {
    const stake = (scenario: Scenario): Claimant["stakes"][Scenario] => ({
      ...claimant.stakes[scenario],
      floor: due[scenario],
    });
    return {
      claimant: { ...claimant, stakes: { busy: stake("busy"), today: stake("today") } },
      due,
    };
  };
  const rest = (amountOf: (one: Allotment) => number): number =>
    amountOf(root) === Infinity
      ? Infinity
      : Math.max(
          0,
          tops.reduce((left, one) => left - amountOf(one), amountOf(root)),
        );
  const [holding, demand] = [
    rest(({ claimant }) => claimant.holding),
    rest(({ claimant }) => claimant.demand),
  ];
  const due = { busy: rest((one) => one.due.busy), today: rest((one) => one.due.today) };
  const wanting = (ceiling: number): Claimant["stakes"][Scenario] => ({
    weight: 1,
    floor: 0,
    ceiling,
    withheld: 0,
  });
  const others: Claimant = {
    ...{
      path: OTHERS,
      own: false,
      holding,
      demand,
      guarantee: 0,
      limit: Infinity,
      reserved: 0,
      children: [],
    },
    stakes: { busy: wanting(due.busy), today: wanting(demand) },
  };
  const rivals = [...tops.map((one) => assured(one.claimant, one.due)), assured(others, due)];
  return [
    { ...root, claimant: { ...root.claimant, children: rivals.map(({ claimant }) => claimant) } },
    ...rivals,
    ...inSight,
  ];
}

export function sharesView(state: ClusterState, query: PageQuery): SharesView {
  const [palette, resources] = [paletteOf(state), resourceNames(state)];
  const resource = resources.find((name) => name === query.resource) ?? "cpu";
  const { whole, sight } = behind(state);
  const allotments = divisionSeen(allotmentsOf(whole, resource), sight);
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
