import type { CommandOf } from "@/lib/model/commands";
import { hasPortsFree, reservationsOn, unreservedFree, used } from "./totals";
import { found, hasPort, portList, refuseIf, type Reservation, type World } from "./world";

const nodeOf = (world: World, { node }: Reservation) =>
  found(world.nodes.find(({ name }) => name === node));

const isEmpty = ({ resources, ports }: Reservation) =>
  ports.length === 0 && Object.values(resources).every((amount) => amount === 0);

/** What is added must be free, and what is taken away must be unused. */
function change(world: World, old: Reservation, next: Reservation) {
  const node = nodeOf(world, old);
  const resources = Object.keys({ ...old.resources, ...next.resources });
  for (const name of resources) {
    const [had, wants] = [old.resources[name] ?? 0, next.resources[name] ?? 0];
    refuseIf(wants - had > unreservedFree(world, node, name), "no room");
    refuseIf(wants < used(world, old, name), "in use");
  }
  const added = next.ports.filter((port) => !old.ports.includes(port));
  const released = old.ports.filter((port) => !next.ports.includes(port));
  const reserved = reservationsOn(world, node.name).flatMap(({ ports }) => ports);
  refuseIf(
    added.some((port) => !hasPort(node, port) || reserved.includes(port)),
    "no such port free",
  );
  refuseIf(!hasPortsFree(world, node.name, [...added, ...released]), "port in use");
  if (next.role !== old.role) {
    const inUse = resources.some((name) => used(world, old, name) > 0);
    refuseIf(inUse || !hasPortsFree(world, node.name, old.ports), "in use");
  }
  Object.assign(old, next);
}

function changeable(world: World, id: string) {
  const reservation = found(world.reservations.find((one) => one.id === id));
  refuseIf(reservation.isStatic && nodeOf(world, reservation).state !== "drained", "static");
  return reservation;
}

function checkExpiry({ isStatic }: Reservation, expiresAt: number | undefined, now: number) {
  refuseIf(expiresAt !== undefined && (isStatic || expiresAt <= now), "bad expiry");
}

export function reserve(world: World, command: CommandOf<"reserve">, now: number) {
  const { node, role, resources, expiresAt } = command;
  const id = `r${++world.reservationsMade}`;
  const blank = { id, node, role, isStatic: command.kind === "static", resources: {}, ports: [] };
  const next = { ...blank, resources, ports: portList(command.ports), expiresAt };
  refuseIf(isEmpty(next), "empty");
  checkExpiry(next, expiresAt, now);
  change(world, blank, next);
  world.reservations.push(blank);
}

export function update(world: World, command: CommandOf<"updateReservation">, now: number) {
  const old = changeable(world, command.id);
  const next = {
    ...old,
    role: command.role ?? old.role,
    resources: command.resources ?? old.resources,
    ports: command.ports ? portList(command.ports) : old.ports,
    expiresAt: command.expiresAt === null ? undefined : (command.expiresAt ?? old.expiresAt),
  };
  refuseIf(isEmpty(next), "empty");
  checkExpiry(next, command.expiresAt ?? undefined, now);
  change(world, old, next);
}

export function unreserve(world: World, command: CommandOf<"unreserve">) {
  const old = changeable(world, command.id);
  const whole = !command.resources && !command.ports;
  const ports = whole ? old.ports : portList(command.ports);
  const resources = { ...old.resources };
  for (const [name, amount] of Object.entries(whole ? old.resources : (command.resources ?? {}))) {
    resources[name] = (resources[name] ?? 0) - amount;
    refuseIf(resources[name] < 0, "more than is reserved");
  }
  refuseIf(!ports.every((port) => old.ports.includes(port)), "port not reserved");
  change(world, old, { ...old, resources, ports: old.ports.filter((p) => !ports.includes(p)) });
  if (isEmpty(old)) world.reservations = world.reservations.filter((one) => one !== old);
}
