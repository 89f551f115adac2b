import { amountOf, NO_AMOUNTS, withoutZeros } from "@/lib/model/amounts";
import { claimOf, stackOf, stackProblem } from "@/lib/model/claims";
import type { CommandOf } from "@/lib/model/commands";
import { withoutUnset } from "@/lib/model/equal";
import { contrast, counted, describeAmount, listed, ofResource } from "@/lib/model/format";
import {
  describeHolding,
  holdingBeyond,
  holdsNothing,
  joinHoldings,
  NO_HOLDING,
} from "@/lib/model/holdings";
import { LIMITS } from "@/lib/model/limits";
import { describePorts, intersectPorts, NO_PORTS, subtractPorts } from "@/lib/model/ports";
import type { Holding, ReservationRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { writeNode } from "../books/nodes";
import { writeReservation } from "../books/reservations";
import { isInUse, nodeAccount, unreservedRoom } from "../read";
import {
  gatherIdle,
  giveBack,
  lasts,
  nextReservationId,
  reservationsUnder,
  shrinkReservation,
} from "../stacks";
import type { Draft, NodeBook, ReservationBook } from "../state";
import { type Editing, nodeNamed, requireAtMost, requireFuture, reservationNamed } from "./edit";
import { holdersOf, requireFreePorts } from "./holders";

type Unnamed = Omit<ReservationRecord, "id">;

function requireSound(record: Unnamed): void {
  const problem = stackProblem(stackOf(record));
  if (problem) throw new Refusal("invalid", `${problem}.`, { field: "role" });
  if (holdsNothing(record)) {
    const message = "A reservation needs some resources or ports.";
    throw new Refusal("invalid", message, { field: "resources" });
  }
  if (record.kind === "static" && record.expiresAt !== undefined) {
    throw new Refusal("invalid", "A static reservation cannot expire.", { field: "expiresAt" });
  }
}

function carve({ draft }: Editing, { node: name, refines = [] }: Unnamed, growth: Holding): void {
  const node = nodeNamed(draft, name);
  const parents = reservationsUnder(draft, node, refines).filter(lasts);
  const { parts, missing } = gatherIdle(parents, node, growth);
  if (!holdsNothing(missing)) {
    const role = refines.at(-1)?.role;
    const message =
      parents.length === 0
        ? `${name} has no lasting reservation for ${role} of that kind, principal and labels to refine.`
        : `What ${role} has idle on ${name} is short by ${describeHolding(missing)}.`;
    throw new Refusal("no-room", message, { field: "resources" });
  }
  for (const [parent, part] of parts) shrinkReservation(draft, parent, part);
}

/** Whatever the record adds to `old` must be free on its node, or is taken from what it refines. */
function takeRoom(editing: Editing, record: Unnamed, old?: Holding): void {
  const { draft } = editing;
  const growth = holdingBeyond(record, old ?? NO_HOLDING);
  if (record.refines) return carve(editing, record, growth);
  if (editing.capacitiesAreStale) writeNode(draft, nodeNamed(draft, record.node).record);
  const node = nodeNamed(draft, record.node);
  for (const [resource, wanted] of Object.entries(growth.resources)) {
    const room = unreservedRoom(nodeAccount(node, resource));
    if (wanted <= room) continue;
    const holders = holdersOf(editing, node, resource);
    const rest = holders.length > 0 ? ` The rest is held by ${listed(holders)}.` : "";
    const [free, needs] = contrast(resource, room, wanted);
    throw new Refusal(
      "no-room",
      `${record.node} has ${free}${ofResource(resource)} free, and this needs ${needs}${old ? " more" : ""}.${rest}`,
      { field: `resources.${resource}` },
    );
  }
  requireFreePorts(editing, node, growth.ports, () => false);
}

function staticRefusal(what: string, node: string): Refusal {
  const message = `${what} is a static reservation. Drain ${node} before changing or releasing it.`;
  return new Refusal("static-reservation", message);
}

function requireChangeable({ record }: ReservationBook, node: NodeBook): void {
  if (record.kind === "static" && node.record.state !== "drained")
    throw staticRefusal(record.id, record.node);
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

function requireFewOn(draft: Draft, node: string): void {
  const { length } = nodeNamed(draft, node).reservations;
  requireAtMost(length, LIMITS.reservationsPerNode, "reservations on a node", "node");
}

export function reserve(editing: Editing, command: CommandOf<"reserve">): void {
  const { draft, now } = editing;
  const { node, role, principal, note, expiresAt } = command;
  requireFuture(expiresAt, now);
  const record: Unnamed = withoutUnset({
    node,
    role,
    kind: command.kind ?? "dynamic",
    resources: withoutZeros(command.resources),
    ports: command.ports ?? NO_PORTS,
    labels: command.labels ?? {},
    principal,
    refines: command.refines?.map(claimOf),
    note,
    expiresAt,
    createdAt: now,
    idleSince: now,
  });
  requireSound(record);
  takeRoom(editing, record);
  const merges = command.merge && expiresAt === undefined;
  const equals = merges ? reservationsUnder(draft, nodeNamed(draft, node), stackOf(record)) : [];
  const equal = equals.find(lasts)?.record;
  const stored = equal
    ? { ...equal, ...joinHoldings(equal, record), ...(note !== undefined && { note }) }
    : { id: nextReservationId(draft), ...record };
  editing.createdReservations.push(stored.id);
  writeReservation(draft, stored);
  requireFewOn(draft, node);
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
    resources: withoutZeros(command.resources ?? old.resources),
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
  takeRoom(editing, record, old);
  writeReservation(draft, record);
  giveBack(draft, old.node, old.refines ?? [], holdingBeyond(old, record), now);
  requireFewOn(draft, old.node);
}

export function unreserve({ draft, now }: Editing, command: CommandOf<"unreserve">): void {
  const reservation = reservationNamed(draft, command.id);
  const old = reservation.record;
  const node = nodeNamed(draft, old.node);
  requireChangeable(reservation, node);

  const whole = command.resources === undefined && command.ports === undefined;
  const { resources = NO_AMOUNTS, ports = NO_PORTS } = whole ? old : command;
  for (const [resource, amount] of Object.entries(resources)) {
    const held = amountOf(old.resources, resource);
    if (amount <= held) continue;
    const [holds, asked] = contrast(resource, held, amount);
    throw new Refusal(
      "no-room",
      `${old.id} holds ${holds}${ofResource(resource)}, so ${asked} cannot be released.`,
      { field: `resources.${resource}` },
    );
  }
  const foreign = subtractPorts(ports, old.ports);
  if (foreign.length > 0) {
    const message = `${old.id} does not hold ${describePorts(foreign)}.`;
    throw new Refusal("no-room", message, { field: "ports" });
  }

  const stack = stackOf(old);
  const kept = stack.length - (command.levels ?? 1);
  if (kept < 0) {
    const message = `${old.id} has only ${counted(stack.length, "claim")}.`;
    throw new Refusal("invalid", message, { field: "levels" });
  }
  if (kept === 0 && stack[0]?.kind === "static" && node.record.state !== "drained") {
    throw staticRefusal(`What ${old.id} refines`, old.node);
  }
  const part = { resources: withoutZeros(resources), ports };
  requireUseKept(reservation, node, { ...old, ...holdingBeyond(old, part) });
  shrinkReservation(draft, old, part);
  giveBack(draft, old.node, stack.slice(0, kept), part, now);
  requireFewOn(draft, old.node);
}
