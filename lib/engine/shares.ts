/** What each role can claim of one resource, if that is the resource that roles compete for. */
import { amountOf } from "@/lib/model/amounts";
import { compareText, naturalKey } from "@/lib/model/order";
import { parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import {
  activeCapacity,
  inactiveNodes,
  namedRoles,
  nodeAccount,
  roleAccount,
  weightOf,
} from "./read";
import { type Claim, divide } from "./shares-division";
import type { ClusterState, RoleBook } from "./state";

const SCENARIOS = ["busy", "today"] as const;
export type Scenario = (typeof SCENARIOS)[number];

interface Stake extends Claim {
  /** Guaranteed or reserved but not wanted, and so of use to nobody. */
  readonly withheld: number;
}

/** A role's subtree, or a parent's own work, which competes among its children. */
export interface Claimant {
  readonly path: string;
  readonly own: boolean;
  readonly stakes: Readonly<Record<Scenario, Stake>>;
  readonly holding: number;
  readonly demand: number;
  readonly guarantee: number;
  readonly limit: number;
  readonly reserved: number;
  readonly children: readonly Claimant[];
}

function sumOf<Item>(items: readonly Item[], amount: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

function stakeOf(
  weight: number,
  { guarantee, limit, reserved }: Pick<Claimant, "guarantee" | "limit" | "reserved">,
  parts: readonly Stake[],
): Stake {
  const withheld = sumOf(parts, (part) => part.withheld);
  const wanted = sumOf(parts, (part) => part.ceiling);
  // A role may use its own reservations even past its limit.
  const ceiling = Math.min(wanted, Math.max(0, Math.max(limit, reserved) - withheld));
  const assured = sumOf(parts, (part) => part.floor);
  const kept = Math.max(guarantee, reserved, withheld + Math.min(ceiling, assured));
  const floor = Math.min(ceiling, kept - withheld);
  return { weight, floor, ceiling, withheld: kept - floor };
}

function reservedByRole(state: ClusterState, resource: string): Map<string, number> {
  const reserved = new Map<string, number>();
  for (const { record } of state.reservations.values()) {
    if (state.nodes.get(record.node)?.record.state !== "active") continue;
    const amount = amountOf(record.resources, resource);
    reserved.set(record.role, (reserved.get(record.role) ?? 0) + amount);
  }
  return reserved;
}

/** The tree of claims, from the root role down. */
function claimantsOf(state: ClusterState, resource: string): Claimant {
  const reservedFor = reservedByRole(state, resource);
  const childrenOf = new Map<string, RoleBook[]>();
  for (const role of namedRoles(state)) {
    const siblings = childrenOf.get(parentOf(role.path));
    if (siblings) siblings.push(role);
    else childrenOf.set(parentOf(role.path), [role]);
  }

  const build = (path: string, role: RoleBook | undefined): Claimant => {
    const { requested, ownRequested, waiting, guarantee, limit } = roleAccount(role, resource);
    const books = (childrenOf.get(path) ?? []).sort((one, two) =>
      compareText(naturalKey(one.path), naturalKey(two.path)),
    );
    const children = books.map((child) => build(child.path, child));
    const demand = requested + waiting;
    const ownDemand = demand - sumOf(children, (child) => child.demand);
    const wanting = (ceiling: number): Stake => ({ weight: 1, floor: 0, ceiling, withheld: 0 });
    const ownWork: Claimant = {
      path,
      own: true,
      stakes: { busy: wanting(Infinity), today: wanting(ownDemand) },
      holding: ownRequested,
      demand: ownDemand,
      guarantee: 0,
      limit: Infinity,
      reserved: 0,
      children: [],
    };
    const ownTasks = role
      ? role.running + role.pending - sumOf(books, (one) => one.running + one.pending)
      : 0;
    const isLeaf = children.length === 0 && path !== ROOT_ROLE;
    const parts = isLeaf || ownTasks > 0 ? [ownWork, ...children] : children;
    const reserved = (reservedFor.get(path) ?? 0) + sumOf(children, (child) => child.reserved);
    const stake = (scenario: Scenario): Stake =>
      stakeOf(
        role ? weightOf(role) : 1,
        { guarantee, limit, reserved },
        parts.map(({ stakes }) => stakes[scenario]),
      );
    return {
      path,
      own: false,
      stakes: { busy: stake("busy"), today: stake("today") },
      holding: requested,
      demand,
      guarantee,
      limit,
      reserved,
      children: isLeaf ? [] : parts,
    };
  };
  return build(ROOT_ROLE, state.roles.get(ROOT_ROLE));
}

/** What there is to share: active nodes whole, and what still runs on cordoned ones. */
function shareableAmount(state: ClusterState, resource: string): number {
  return (
    activeCapacity(state, resource) +
    sumOf(inactiveNodes(state), (node) => nodeAccount(node, resource).requested)
  );
}

export interface Allotment {
  readonly claimant: Claimant;
  /** Not rounded. */
  readonly due: Readonly<Record<Scenario, number>>;
}

/** What every claimant is due, the root first and each before its children. */
export function allotmentsOf(state: ClusterState, resource: string): Allotment[] {
  const root = claimantsOf(state, resource);
  const shareable = shareableAmount(state, resource);
  const allotments: Allotment[] = [];
  const allot = (claimant: Claimant, due: Allotment["due"]): void => {
    allotments.push({ claimant, due });
    if (claimant.children.length === 0) return;
    const [busy = [], today = []] = SCENARIOS.map((scenario) =>
      divide(
        due[scenario],
        claimant.children.map(({ stakes }) => stakes[scenario]),
      ),
    );
    claimant.children.forEach((child, at) =>
      allot(child, { busy: busy[at] ?? 0, today: today[at] ?? 0 }),
    );
  };
  const pool = (scenario: Scenario): number =>
    Math.max(0, shareable - root.stakes[scenario].withheld);
  allot(root, { busy: pool("busy"), today: pool("today") });
  return allotments;
}
