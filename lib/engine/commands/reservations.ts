import { addAmounts, amountOf, isNothing, NO_AMOUNTS } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import { describeAmount, formatAmount, listed } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { describePorts, intersectPorts, NO_PORTS, subtractPorts } from "@/lib/model/ports";
import type { ReservationRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { writeNode } from "../books/nodes";
import { eraseReservation, writeReservation } from "../books/reservations";
import { isInUse, nodeAccount, reservationsOn, unreservedRoom } from "../read";
import type { ClusterState, Draft, NodeBook, ReservationBook } from "../state";
import {
  type Editing,
  nodeNamed,
  requireAtMost,
  requireFuture,
  reservationNamed,
  withoutUnset,
} from "./edit";
import { holdersOf, requireFreePorts } from "./holders";

function isEmpty({ resources, ports }: ReservationRecord): boolean {
  return isNothing(resources) && ports.length === 0;
}

function requireSound(record: ReservationRecord): void {
  if (isEmpty(record)) {
    const message = "A reservation needs some resources or ports.";
    throw new Refusal("invalid", message, { field: "resources" });
  }
  if (record.kind === "static" && record.expiresAt !== undefined) {
    throw new Refusal("invalid", "A static reservation cannot expire.", { field: "expiresAt" });
  }
}

/** Whatever the record adds to `old` must be free on its node. */
function requireRoom(editing: Editing, record: ReservationRecord, old?: ReservationRecord): void {
  const { draft } = editing;
  if (editing.capacitiesAreStale) writeNode(draft, nodeNamed(draft, record.node).record);
  const node = nodeNamed(draft, record.node);
  const growth = addAmounts(record.resources, old?.resources ?? NO_AMOUNTS, -1);
  for (const [resource, wanted] of Object.entries(growth)) {
    const room = unreservedRoom(nodeAccount(node, resource));
    if (wanted <= room) continue;
    const holders = holdersOf(draft, node, resource);
    const rest = holders.length > 0 ? ` The rest is held by ${listed(holders)}.` : "";
    throw new Refusal(
      "no-room",
      `${record.node} has ${describeAmount(resource, room)} free, and this needs ${formatAmount(resource, wanted)}${old ? " more" : ""}.${rest}`,
      { field: `resources.${resource}` },
    );
  }
  requireFreePorts(draft, node, subtractPorts(record.ports, old?.ports ?? NO_PORTS), () => false);
}

function requireChangeable({ record }: ReservationBook, node: NodeBook): void {
  if (record.kind !== "static" || node.record.state === "drained") return;
  throw new Refusal(
    "static-reservation",
    `${record.id} is a static reservation. Drain ${record.node} before changing or releasing it.`,
  );
}

/** Whatever tasks use of the reservation must still be there in `record`. */
function requireUseKept(old: ReservationBook, node: NodeBook, record: ReservationRecord): void {
  const refuse = (what: string, field: string): never => {
    const message = `Tasks of ${old.record.role} are using ${what}. Stop or move them first.`;
    throw new Refusal("in-use", message, { field });
  };
  if (record.role !== old.record.role && isInUse(old, node)) refuse(record.id, "role");
  for (const [resource, used] of Object.entries(old.used)) {
    if (used <= amountOf(record.resources, resource)) continue;
    refuse(`${describeAmount(resource, used)} from ${record.id}`, `resources.${resource}`);
  }
  const lost = intersectPorts(subtractPorts(old.record.ports, record.ports), node.usedPorts);
  if (lost.length > 0) refuse(`${describePorts(lost)} from ${record.id}`, "ports");
}

export function reserve(editing: Editing, command: CommandOf<"reserve">): void {
  const { draft, now } = editing;
  const { node, role, principal, note, expiresAt } = command;
  requireFuture(expiresAt, now);
  const lastReservation = draft.cluster.lastReservation + 1;
  const record: ReservationRecord = withoutUnset({
    id: `r${lastReservation}`,
    node,
    role,
    kind: command.kind ?? "dynamic",
    resources: addAmounts(command.resources, NO_AMOUNTS),
    ports: command.ports ?? NO_PORTS,
    labels: command.labels ?? {},
    principal,
    note,
    expiresAt,
    createdAt: now,
    idleSince: now,
  });
  requireSound(record);
  const onNode = nodeNamed(draft, node).reservations.length + 1;
  requireAtMost(onNode, LIMITS.reservationsPerNode, "reservations on a node", "node");
  requireRoom(editing, record);
  draft.cluster = { ...draft.cluster, lastReservation };
  editing.createdReservations.push(record.id);
  writeReservation(draft, record);
}

export function updateReservation(editing: Editing, command: CommandOf<"updateReservation">): void {
  const { draft, now } = editing;
  const reservation = reservationNamed(draft, command.id);
  const old = reservation.record;
  const node = nodeNamed(draft, old.node);
  const keptUnlessGiven = <Value>(
    given: Value | null | undefined,
    kept?: Value,
  ): Value | undefined => (given === undefined ? kept : (given ?? undefined));
  const record: ReservationRecord = withoutUnset({
    ...old,
    role: command.role ?? old.role,
    resources: addAmounts(command.resources ?? old.resources, NO_AMOUNTS),
    ports: command.ports ?? old.ports,
    labels: command.labels ?? old.labels,
    principal: keptUnlessGiven(command.principal, old.principal),
    note: keptUnlessGiven(command.note, old.note),
    expiresAt: keptUnlessGiven(command.expiresAt, old.expiresAt),
  });
  requireFuture(command.expiresAt, now);
  requireSound(record);
  requireChangeable(reservation, node);
  requireUseKept(reservation, node, record);
  requireRoom(editing, record, old);
  writeReservation(draft, record);
}

export function unreserve({ draft }: Editing, command: CommandOf<"unreserve">): void {
  const reservation = reservationNamed(draft, command.id);
  const old = reservation.record;
  const node = nodeNamed(draft, old.node);
  requireChangeable(reservation, node);

  const whole = command.resources === undefined && command.ports === undefined;
  const { resources = NO_AMOUNTS, ports = NO_PORTS } = whole ? old : command;
  for (const [resource, amount] of Object.entries(resources)) {
    const held = amountOf(old.resources, resource);
    if (amount <= held) continue;
    throw new Refusal(
      "no-room",
      `${old.id} holds ${describeAmount(resource, held)}, so ${formatAmount(resource, amount)} cannot be released.`,
      { field: `resources.${resource}` },
    );
  }
  const foreign = subtractPorts(ports, old.ports);
  if (foreign.length > 0) {
    const message = `${old.id} does not hold ${describePorts(foreign)}.`;
    throw new Refusal("no-room", message, { field: "ports" });
  }

  const rest = {
    ...old,
    resources: addAmounts(old.resources, resources, -1),
    ports: subtractPorts(old.ports, ports),
  };
  requireUseKept(reservation, node, rest);
  if (isEmpty(rest)) eraseReservation(draft, old.id);
  else writeReservation(draft, rest);
}

/** Starts or stops the idle clock of each reservation on a node that has changed since `base`. */
export function* noteIdleReservations(base: ClusterState, draft: Draft, now: number): Steps<void> {
  for (const { after: node } of draft.nodes.eachDifferenceFrom(base.nodes)) {
    if (!node?.reservations.length) continue;
    yield;
    for (const reservation of reservationsOn(draft, node)) {
      const { record } = reservation;
      const idleSince = isInUse(reservation, node) ? undefined : (record.idleSince ?? now);
      if (idleSince === record.idleSince) continue;
      draft.reservations.edit(record.id).record = withoutUnset({ ...record, idleSince });
    }
  }
}
