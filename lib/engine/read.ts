/** The quantities that the rules speak of, read off the books. */
import { type Amounts, amountOf, amountsFrom, isNothing } from "@/lib/model/amounts";
import { type Ports, portsOverlap, subtractPorts } from "@/lib/model/ports";
import type { NodeTypeRecord, Quota, RoleRecord, TaskKey, TaskRecord } from "@/lib/model/records";
import { compareResources, GOVERNED_RESOURCES } from "@/lib/model/resources";
import { isWithin, lineageOf, ROOT_ROLE } from "@/lib/model/role-path";
import { runToEnd } from "@/lib/model/steps";
import { chargesOf } from "./charges";
import {
  type ClusterState,
  newNodeAccount,
  newRoleAccount,
  type NodeAccount,
  type NodeBook,
  type ReservationBook,
  type RoleAccount,
  type RoleBook,
  type WorkloadBook,
} from "./state";
import { Selection } from "./table";

const BLANK_NODE_ACCOUNT = newNodeAccount();
const BLANK_ROLE_ACCOUNT = newRoleAccount();

export function nodeAccount(node: NodeBook, resource: string): Readonly<NodeAccount> {
  return node.accounts.get(resource) ?? BLANK_NODE_ACCOUNT;
}

export function roleAccount(role: RoleBook | undefined, resource: string): Readonly<RoleAccount> {
  return role?.accounts.get(resource) ?? BLANK_ROLE_ACCOUNT;
}

/** The totals of all roles. */
export function clusterAccount(state: ClusterState, resource: string): Readonly<RoleAccount> {
  return roleAccount(state.roles.get(ROOT_ROLE), resource);
}

export function taskCounts(state: ClusterState): { running: number; pending: number } {
  const root = state.roles.get(ROOT_ROLE);
  return { running: root?.running ?? 0, pending: root?.pending ?? 0 };
}

export function nodeTypeOf(
  state: ClusterState,
  name: string | undefined,
): NodeTypeRecord | undefined {
  return state.cluster.nodeTypes.find((type) => type.name === name);
}

export function isActive(node: NodeBook): boolean {
  return node.record.state === "active";
}

const INACTIVE = new Selection((node: NodeBook) => (isActive(node) ? [] : [node]));

/** Few as a rule, and found without going through the others. */
export function inactiveNodes(state: ClusterState): NodeBook[] {
  return runToEnd(state.nodes.select(INACTIVE));
}

/** Room that is neither reserved nor requested, whatever the node's state. */
export function unreservedRoom(account: Readonly<NodeAccount>): number {
  return roomUnder(account.capacity, account);
}

/** The same, up to one of the node's ceilings. */
export function roomUnder(ceiling: number, account: Readonly<NodeAccount>): number {
  return Math.max(0, ceiling - account.reserved - (account.requested - account.drawn));
}

/** Unreserved room that can take work now. */
export function nodeFree(node: NodeBook, resource: string): number {
  return isActive(node) ? unreservedRoom(nodeAccount(node, resource)) : 0;
}

/** The node's ports that no task holds and no reservation sets aside. */
export function unreservedPorts(state: ClusterState, node: NodeBook): Ports {
  return reservationsOn(state, node).reduce(
    (ports, { record }) => subtractPorts(ports, record.ports),
    subtractPorts(node.record.ports, node.usedPorts),
  );
}

/** Over all nodes, whatever their state. */
export function clusterCapacity(state: ClusterState, resource: string): number {
  const room = state.room.get(resource);
  return room?.unlimitedNodes ? Infinity : (room?.capacity ?? 0);
}

export function activeCapacity(state: ClusterState, resource: string): number {
  const room = state.room.get(resource);
  if (room?.unlimitedActiveNodes) return Infinity;
  return inactiveNodes(state)
    .map((node) => nodeAccount(node, resource).capacity)
    .reduce(
      (rest, capacity) => (capacity < Infinity ? rest - capacity : rest),
      room?.capacity ?? 0,
    );
}

export function clusterFree(state: ClusterState, resource: string): number {
  const room = state.room.get(resource);
  return room?.unlimitedActiveNodes ? Infinity : (room?.free ?? 0);
}

export function consumed(account: Readonly<RoleAccount>): number {
  return account.requested + account.idleReserved;
}

/** What the role's limit is measured against. */
export function countedAgainstLimit(state: ClusterState, account: Readonly<RoleAccount>): number {
  return consumed(account) + (state.cluster.settings.quotaCountsPending ? account.waiting : 0);
}

export function quotaInForce(record: RoleRecord | undefined): Quota | undefined {
  return record?.quotas.at(-1);
}

const NO_QUOTA: Quota = { guarantee: {}, limit: {} };

/** The one in force, or a blank one. */
export function quotaOf(state: ClusterState, role: string): Quota {
  return quotaInForce(state.roles.get(role)?.record) ?? NO_QUOTA;
}

export function weightOf(role: RoleBook): number {
  return role.record?.weight ?? 1;
}

/** Every role but the root. */
export function namedRoles(state: ClusterState): RoleBook[] {
  return state.roles.values().filter((role) => role.path !== ROOT_ROLE);
}

/** The books from the root down to the role, so that a position is a depth. */
export function lineageBooks(state: ClusterState, path: string): RoleBook[] {
  return lineageOf(path)
    .map((ancestor) => state.roles.get(ancestor))
    .filter((role) => role !== undefined);
}

/** Those of the role and of the roles below it. */
export function workloadsWithin(state: ClusterState, role: string): WorkloadBook[] {
  if (role === ROOT_ROLE) return state.workloads.values();
  return state.roles
    .values()
    .flatMap(({ path, workloads }) =>
      isWithin(path, role)
        ? [...workloads].map((name) => state.workloads.get(name) as WorkloadBook)
        : [],
    );
}

export function tasksOf(workload: WorkloadBook | undefined): TaskRecord[] {
  return workload?.slots.filter((task) => task !== undefined) ?? [];
}

export function taskAt(state: ClusterState, { workload, index }: TaskKey): TaskRecord | undefined {
  return state.workloads.get(workload)?.slots[index];
}

export function firstPending(workload: WorkloadBook | undefined): TaskRecord | undefined {
  return workload?.slots.find((task) => task?.node === null);
}

export function reservationsOn(state: ClusterState, node: NodeBook): ReservationBook[] {
  return node.reservations.map((id) => state.reservations.get(id) as ReservationBook);
}

export function idleOf({ record, used }: ReservationBook): Amounts {
  return amountsFrom(
    Object.keys(record.resources),
    (resource) => amountOf(record.resources, resource) - amountOf(used, resource),
  );
}

/** Only a task that may use the reservation can come to hold one of its ports. */
export function isInUse(reservation: ReservationBook, node: NodeBook): boolean {
  return !isNothing(reservation.used) || portsOverlap(reservation.record.ports, node.usedPorts);
}

const IN_QUOTAS = new Selection(({ record }: RoleBook) => {
  const { guarantee, limit } = quotaInForce(record) ?? NO_QUOTA;
  return [...Object.keys(guarantee), ...Object.keys(limit)];
});

/** CPU, memory and whatever else a node has, a task asks for or a quota names, in display order. */
export function resourceNames(state: ClusterState): string[] {
  const names = new Set(GOVERNED_RESOURCES);
  state.room.forEach((room, resource) => {
    if (room.capacity + room.reserved + room.unlimitedNodes > 0) names.add(resource);
  });
  state.roles.get(ROOT_ROLE)?.accounts.forEach((account, resource) => {
    if (account.requested + account.waiting + account.limits > 0) names.add(resource);
  });
  for (const resource of runToEnd(state.roles.select(IN_QUOTAS))) names.add(resource);
  return [...names].sort(compareResources);
}

/** What a workload's running tasks are charged. */
export function requestedBy({ slots }: WorkloadBook): Amounts {
  const requested: Record<string, number> = {};
  for (const task of slots) {
    if (!task?.node) continue;
    for (const { resource, request } of chargesOf(task.spec, task.guest)) {
      requested[resource] = (requested[resource] ?? 0) + request;
    }
  }
  return requested;
}

/** Whether it belongs to its node, and so is never moved. */
export function isTied({ pinnedTo, spec }: Pick<TaskRecord, "pinnedTo" | "spec">): boolean {
  return pinnedTo !== null || spec.traits?.bound !== undefined;
}
