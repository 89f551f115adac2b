/** Every quantity that the rules name, summed afresh from the tasks each time it is asked for. */
import { isCpuOrMemory, isUnder, type Node, pathTo, requestsOf, sum } from "./world";
import type { Reservation, Task, World } from "./world";

export function capacity({ settings }: World, node: Node, resource: string) {
  const manual = node.capacity[resource];
  const machine = settings.detectCapacity ? node.machine[resource] : undefined;
  const fraction =
    { cpu: settings.cpuPercentage, memory: settings.memoryPercentage }[resource] ?? 1;
  if (manual !== undefined) {
    const lesser = Math.min(manual, machine ?? Infinity);
    return settings.percentageAppliesToManual ? Math.round(lesser * fraction) : lesser;
  }
  if (machine !== undefined) return Math.round(machine * fraction);
  return settings.loadMetrics.includes(resource) ? Infinity : 0;
}

/** `hard` is with the band that is used only when needed. */
export function ceiling(world: World, node: Node, resource: string, hard: boolean) {
  const { buffer = 0, overbooking = 0 } = world.settings.metrics[resource] ?? {};
  const whole = capacity(world, node, resource);
  if (!hard) return Math.round(whole * (1 - buffer));
  return overbooking === -1 && whole > 0
    ? Infinity
    : Math.round(whole * (1 + Math.abs(overbooking)));
}

export const totalCapacity = (world: World, resource: string) =>
  sum(world.nodes.map((node) => capacity(world, node, resource)));

export const charge = (task: Task, resource: string) =>
  task.guest && isCpuOrMemory(resource) ? 0 : (requestsOf(task)[resource] ?? 0);

export const charges = (tasks: Task[], resource: string) =>
  sum(tasks.map((task) => charge(task, resource)));

export const tasksOn = (world: World, node: string) =>
  world.tasks.filter((task) => task.node === node);

export const reservationsOn = (world: World, node: string) =>
  world.reservations.filter((reservation) => reservation.node === node);

const heldPorts = (world: World, node: string) =>
  tasksOn(world, node).flatMap((task) => task.workload.ports);

export const runningUnder = (world: World, role: string) =>
  world.tasks.filter((task) => task.node !== null && isUnder(task.workload.role, role));

export const used = (world: World, { id }: Reservation, resource: string) =>
  sum(
    world.tasks
      .flatMap((task) => task.draws)
      .filter((draw) => draw.reservation === id && draw.resource === resource)
      .map((draw) => draw.amount),
  );

export const idle = (world: World, reservation: Reservation, resource: string) =>
  (reservation.resources[resource] ?? 0) - used(world, reservation, resource);

export function unreservedFree(
  world: World,
  node: Node,
  resource: string,
  upTo = capacity(world, node, resource),
) {
  const setAside = sum(reservationsOn(world, node.name).map((one) => idle(world, one, resource)));
  const requested = charges(tasksOn(world, node.name), resource);
  return Math.max(0, upTo - requested - setAside);
}

export const activeNodes = (world: World) => world.nodes.filter(({ state }) => state === "active");

export function consumed(world: World, role: string, resource: string) {
  const reservations = activeNodes(world)
    .flatMap((node) => reservationsOn(world, node.name))
    .filter((reservation) => isUnder(reservation.role, role));
  return (
    charges(runningUnder(world, role), resource) +
    sum(reservations.map((reservation) => idle(world, reservation, resource)))
  );
}

export const quota = (world: World, role: string) =>
  world.roles.find(({ path }) => path === role)?.quotas.at(-1);

export const guarantee = (world: World, role: string, resource: string) =>
  quota(world, role)?.guarantee[resource] ?? 0;

export const limit = (world: World, role: string, resource: string) =>
  quota(world, role)?.limit[resource] ?? Infinity;

export function childrenOf(world: World, role: string) {
  const named = [...world.roles.map(({ path }) => path), ...world.workloads.map((one) => one.role)];
  const depth = role === "" ? 0 : role.split("/").length;
  const below = named.filter((path) => isUnder(path, role));
  return [...new Set(below.flatMap((path) => pathTo(path)[depth] ?? []))];
}

export function owedToChildren(world: World, role: string, resource: string): number {
  return sum(childrenOf(world, role).map((child) => owed(world, child, resource)));
}

export function owed(world: World, role: string, resource: string) {
  const own = guarantee(world, role, resource);
  const short = own === 0 ? 0 : own - consumed(world, role, resource);
  return Math.max(0, short, owedToChildren(world, role, resource));
}

export const hasPortsFree = (world: World, node: string, ports: number[]) =>
  !heldPorts(world, node).some((port) => ports.includes(port));
