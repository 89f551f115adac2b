import { mergePorts, NO_PORTS, type Ports, subtractPorts } from "@/lib/model/ports";
import type { NodeRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { deriveCapacity } from "../capacity";
import type { Charge } from "../charges";
import { isActive, reservationsOn, unreservedRoom } from "../read";
import {
  type Draft,
  newNodeAccount,
  newRoomAccount,
  type NodeAccount,
  type NodeBook,
  type ReservationBook,
  type RoomAccount,
} from "../state";
import { TaskSet } from "../task-set";
import { postToLineage } from "./roles";

const NO_RESERVATIONS: readonly string[] = [];

function addToRoom(room: RoomAccount, account: NodeAccount, active: boolean, sign: 1 | -1): void {
  room.reserved += sign * account.reserved;
  if (account.capacity === Infinity) {
    room.unlimitedNodes += sign;
    if (active) room.unlimitedActiveNodes += sign;
  } else {
    room.capacity += sign * account.capacity;
    if (active) room.free += sign * unreservedRoom(account);
  }
}

function openRoom(draft: Draft, resource: string): RoomAccount {
  let room = draft.room.get(resource);
  if (!room) draft.room.set(resource, (room = newRoomAccount()));
  return room;
}

function openAccount(node: NodeBook, resource: string): NodeAccount {
  let account = node.accounts.get(resource);
  if (!account) node.accounts.set(resource, (account = newNodeAccount()));
  return account;
}

/** Changes one of a node's accounts, and keeps the cluster's room in step. */
export function postToNode(
  draft: Draft,
  node: NodeBook,
  resource: string,
  change: (account: NodeAccount) => void,
): void {
  const [account, room] = [openAccount(node, resource), openRoom(draft, resource)];
  addToRoom(room, account, isActive(node), -1);
  change(account);
  addToRoom(room, account, isActive(node), 1);
}

/** `postToNode` for a task's charges, spelled out since every placement comes through here. */
export function postCharges(
  draft: Draft,
  node: NodeBook,
  charges: readonly Charge[],
  sign: 1 | -1,
): void {
  const active = isActive(node);
  for (const { resource, request, limit, capped } of charges) {
    const account = openAccount(node, resource);
    const before = unreservedRoom(account);
    account.requested += sign * request;
    account.limits += sign * limit;
    account.capped += sign * capped;
    if (active && before < Infinity) {
      openRoom(draft, resource).free += unreservedRoom(account) - before;
    }
  }
}

/** Works on the stretch of the node's ports that these touch, which may be a small part of them. */
export function postPorts(node: NodeBook, ports: Ports, sign: 1 | -1): void {
  const { usedPorts } = node;
  const [lowest, highest] = [ports[0]?.begin ?? 0, ports.at(-1)?.end ?? 0];
  const to = usedPorts.findLastIndex(({ begin }) => begin <= highest + 1) + 1;
  let from = to;
  while (from > 0 && (usedPorts[from - 1]?.end ?? 0) >= lowest - 1) from--;
  const stretch = (sign === 1 ? mergePorts : subtractPorts)(usedPorts.slice(from, to), ports);
  node.usedPorts = usedPorts.slice(0, from).concat(stretch, usedPorts.slice(to));
}

/** A reservation's idle part counts as consumed by its role, while its node is active. */
export function postIdleRise(
  draft: Draft,
  node: NodeBook,
  role: string,
  resource: string,
  rise: number,
): void {
  if (!isActive(node)) return;
  postToLineage(draft, role, resource, (account) => {
    account.idleReserved += rise;
  });
}

export function postIdle(
  draft: Draft,
  node: NodeBook,
  { record, used }: ReservationBook,
  sign: 1 | -1,
): void {
  for (const [resource, amount] of Object.entries(record.resources)) {
    postIdleRise(draft, node, record.role, resource, sign * (amount - (used[resource] ?? 0)));
  }
}

function postWholeNode(draft: Draft, node: NodeBook, sign: 1 | -1): void {
  if (node.record.taints) draft.taintedNodes += sign;
  node.accounts.forEach((account, resource) => {
    addToRoom(openRoom(draft, resource), account, isActive(node), sign);
  });
  for (const reservation of reservationsOn(draft, node)) postIdle(draft, node, reservation, sign);
}

/** Adds a node or replaces its record, deriving its capacity under the draft's settings. */
export function writeNode(draft: Draft, record: NodeRecord): void {
  const isKnown = draft.nodes.get(record.name) !== undefined;
  const node = isKnown
    ? draft.nodes.edit(record.name)
    : draft.nodes.set(record.name, {
        record,
        accounts: new Map(),
        tasks: new TaskSet(),
        reservations: NO_RESERVATIONS,
        usedPorts: NO_PORTS,
      });
  if (isKnown) postWholeNode(draft, node, -1);
  node.record = record;
  for (const account of node.accounts.values()) {
    account.capacity = account.normalCeiling = account.hardCeiling = 0;
  }
  for (const derived of deriveCapacity(record, draft.cluster.settings)) {
    const account = openAccount(node, derived.resource);
    account.capacity = derived.capacity;
    account.normalCeiling = derived.normalCeiling;
    account.hardCeiling = derived.hardCeiling;
  }
  postWholeNode(draft, node, 1);
}

/** The node must have no tasks or reservations left. */
export function eraseNode(draft: Draft, name: string): void {
  postWholeNode(draft, draft.nodes.edit(name), -1);
  draft.nodes.delete(name);
}

/** For when the settings have changed. */
export function* rederiveCapacities(draft: Draft): Steps<void> {
  yield* pace(draft.nodes.values(), ({ record }) => writeNode(draft, record));
}
