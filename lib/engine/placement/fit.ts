/** Whether a task fits on one node, and from which pools it would draw there. */
import { amountOf } from "@/lib/model/amounts";
import { containsPorts, portsOverlap, subtractPorts } from "@/lib/model/ports";
import type { Draw, ReservationRecord, TaskSpec } from "@/lib/model/records";
import { DEFAULT_ROLE, isWithin } from "@/lib/model/role-path";
import { chargesOf } from "../charges";
import { nodeAccount, reservationsOn, roomUnder } from "../read";
import type { Ceiling, ClusterState, NodeAccount, NodeBook } from "../state";

export const NO_DRAWS: readonly Draw[] = Object.freeze([]);

/** How a task would sit on a node. */
export interface Seat {
  readonly node: NodeBook;
  readonly guest: boolean;
  readonly draws: readonly Draw[];
  /** It takes resources or ports from a reservation. */
  readonly reserved: boolean;
}

export function acceptsPool(spec: TaskSpec, role: string): boolean {
  return spec.acceptedRoles?.includes(role) ?? true;
}

export function mayUse(spec: TaskSpec, reservation: ReservationRecord): boolean {
  return isWithin(spec.role, reservation.role) && acceptsPool(spec, reservation.role);
}

/** Takes all it can from the reservations it may use, whether or not the rest fits. */
export function seatOn(state: ClusterState, node: NodeBook, spec: TaskSpec, guest: boolean): Seat {
  if (node.reservations.length === 0) return { node, guest, draws: NO_DRAWS, reserved: false };
  const needs = chargesOf(spec, guest).map(({ resource, request }) => ({ resource, request }));
  const draws: Draw[] = [];
  let takesPorts = false;
  for (const { record, used } of reservationsOn(state, node)) {
    if (!mayUse(spec, record)) continue;
    takesPorts ||= portsOverlap(record.ports, spec.ports);
    const amounts: Record<string, number> = {};
    for (const need of needs) {
      const idle = amountOf(record.resources, need.resource) - amountOf(used, need.resource);
      const taken = Math.min(need.request, idle);
      if (taken > 0) amounts[need.resource] = taken;
      need.request -= taken;
    }
    if (Object.keys(amounts).length > 0) draws.push({ reservation: record.id, amounts });
  }
  return draws.length > 0
    ? { node, guest, draws, reserved: true }
    : { node, guest, draws: NO_DRAWS, reserved: takesPorts };
}

export function drawnIn(draws: readonly Draw[], resource: string): number {
  let drawn = 0;
  for (const { amounts } of draws) drawn += amountOf(amounts, resource);
  return drawn;
}

export function portsFit(state: ClusterState, node: NodeBook, spec: TaskSpec): boolean {
  if (spec.ports.length === 0) return true;
  if (!containsPorts(node.record.ports, spec.ports)) return false;
  if (portsOverlap(node.usedPorts, spec.ports)) return false;
  let unreserved = spec.ports;
  for (const { record } of reservationsOn(state, node)) {
    if (mayUse(spec, record)) unreserved = subtractPorts(unreserved, record.ports);
    else if (portsOverlap(record.ports, spec.ports)) return false;
  }
  return unreserved.length === 0 || acceptsPool(spec, DEFAULT_ROLE);
}

/**
 * How much of one resource the node lacks for a request, of which `drawn` comes from reservations.
 * That part may lie in the node's buffer under either ceiling.
 */
export function lackOf(
  account: Readonly<NodeAccount>,
  request: number,
  drawn: number,
  spec: TaskSpec,
  ceiling: Ceiling,
): number {
  // A node that has shrunk may no longer back its reservations.
  const unbacked = account.requested + request - Math.max(account.capacity, account[ceiling]);
  const room = acceptsPool(spec, DEFAULT_ROLE) ? roomUnder(account[ceiling], account) : 0;
  return Math.max(0, unbacked, request - drawn - room);
}

export function fits(
  state: ClusterState,
  { node, guest, draws }: Seat,
  spec: TaskSpec,
  ceiling: Ceiling,
): boolean {
  for (const { resource, request } of chargesOf(spec, guest)) {
    if (request === 0) continue;
    const account = nodeAccount(node, resource);
    if (lackOf(account, request, drawnIn(draws, resource), spec, ceiling) > 0) return false;
  }
  return portsFit(state, node, spec);
}
