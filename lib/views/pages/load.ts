/** What a bar of requests against limits draws, for a node or for the whole cluster. Amounts are in stored units. */
import { chargesOf } from "@/lib/engine/charges";
import {
  clusterAccount,
  idleOf,
  inactiveNodes,
  isActive,
  namedRoles,
  nodeAccount,
  reservationsOn,
  roleAccount,
} from "@/lib/engine/read";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { amountOf } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import { depthOf, isWithin, ROOT_ROLE } from "@/lib/model/role-path";
import { isWhole, OTHERS } from "@/lib/model/sight";
import { clusterUse } from "../api/cluster";
import { nodeUse } from "../api/nodes";
import { behind } from "../seen";
import type { Palette, RoleRef } from "./palette";

export interface RolePart {
  /** Undefined for the smallest roles taken together. */
  readonly role: RoleRef | undefined;
  readonly amount: number;
}

export interface Load {
  readonly resource: string;
  /** Infinity for an unlimited load metric. */
  readonly capacity: number;
  readonly requested: number;
  readonly limits: number;
  readonly uncapped: number;
  readonly idleReserved: number;
  /** The part of the free room that is owed to guarantees. It is known only for the cluster. */
  readonly held: number;
  /** Open to any role now. */
  readonly free: number;
  /** Unused room on nodes that take no work. */
  readonly offline: number;
  readonly requestedBy: readonly RolePart[];
  readonly idleBy: readonly RolePart[];
}

const PARTS_DRAWN = 8;

function partsOf(amounts: readonly (readonly [string, number])[], palette: Palette): RolePart[] {
  const sums = new Map<string, number>();
  for (const [path, amount] of amounts) {
    if (amount > 0) sums.set(path, (sums.get(path) ?? 0) + amount);
  }
  const largest = [...sums].sort((one, two) => two[1] - one[1] || compareText(one[0], two[0]));
  const rest = largest.splice(PARTS_DRAWN).reduce((sum, [, amount]) => sum + amount, 0);
  const parts = largest
    .sort((one, two) => compareText(one[0], two[0]))
    .map(([path, amount]) => ({ role: palette(path), amount }));
  return rest > 0 ? [...parts, { role: undefined, amount: rest }] : parts;
}

function unusedRoom(node: NodeBook, resource: string): number {
  const { capacity, requested } = nodeAccount(node, resource);
  return Math.max(0, capacity - requested);
}

/** `byFamily` stacks by top-level role, which keeps a long table's legend short. */
export function nodeLoadOf(
  state: ClusterState,
  node: NodeBook,
  resource: string,
  palette: Palette,
  byFamily: boolean,
): Load {
  const { reserved: _reserved, ...use } = nodeUse(node, resource);
  const tops = behind(state).sight.filter((top) => top !== ROOT_ROLE);
  const named = (path: string): string =>
    byFamily ? (tops.find((top) => isWithin(path, top)) ?? path.split("/")[0] ?? path) : path;
  const requests = [...node.tasks].map(({ spec, guest }) => {
    const charge = chargesOf(spec, guest).find((one) => one.resource === resource);
    return [named(spec.role), charge?.request ?? 0] as const;
  });
  const idle = (isActive(node) ? reservationsOn(state, node) : []).map(
    (one) => [named(one.record.role), amountOf(idleOf(one), resource)] as const,
  );
  return {
    resource,
    ...use,
    idleReserved: idle.reduce((sum, [, amount]) => sum + amount, 0),
    held: 0,
    offline: isActive(node) ? 0 : unusedRoom(node, resource),
    requestedBy: partsOf(requests, palette),
    idleBy: partsOf(idle, palette),
  };
}

export function clusterLoadOf(state: ClusterState, resource: string, palette: Palette): Load {
  const { reserved: _reserved, ...use } = clusterUse(state, resource);
  const { idleReserved, owedToChildren } = clusterAccount(state, resource);
  const { sight } = behind(state);
  const families = namedRoles(state).filter(({ path }) =>
    isWhole(sight) ? depthOf(path) === 1 : sight.includes(path),
  );
  const by = (measure: "requested" | "idleReserved"): RolePart[] => {
    const parts = families.map(
      (role) => [role.path, roleAccount(role, resource)[measure]] as const,
    );
    const unseen = parts.reduce(
      (left, [, amount]) => left - amount,
      clusterAccount(state, resource)[measure],
    );
    return partsOf([...parts, [OTHERS, unseen]], palette);
  };
  const held = Math.min(owedToChildren, use.free);
  return {
    resource,
    ...use,
    idleReserved,
    held,
    free: use.free - held,
    offline: inactiveNodes(state).reduce((sum, node) => sum + unusedRoom(node, resource), 0),
    requestedBy: by("requested"),
    idleBy: by("idleReserved"),
  };
}
