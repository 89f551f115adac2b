/** Placement as the rules state it: sort everything, place the first task that can go, start again. */
import { mayStart, rulesBroken } from "./rules";
import * as total from "./totals";
import { byText, hasPort, isCpuOrMemory, isUnder, pathTo, requestsOf, sum } from "./world";
import type { Draw, Node, Reservation, Task, Workload, World } from "./world";

type Fraction = [numerator: bigint, denominator: bigint];

const compare = ([a, b]: Fraction, [c, d]: Fraction) => Math.sign(Number(a * d - c * b));
const largest = (fractions: Fraction[]) =>
  fractions.reduce((most, next) => (compare(next, most) > 0 ? next : most), [0n, 1n]);

function resourcesOf(world: World) {
  const maps = world.nodes.flatMap((node) => [node.capacity, node.machine]);
  return [...new Set([...maps, ...world.tasks.map(requestsOf)].flatMap(Object.keys))];
}

/** The fullest of the resources that have a capacity to speak of. */
function fullest(world: World, tasks: Task[], capacityOf: (resource: string) => number) {
  return largest(
    resourcesOf(world)
      .filter((resource) => capacityOf(resource) > 0 && capacityOf(resource) < Infinity)
      .map((resource) => [BigInt(total.charges(tasks, resource)), BigInt(capacityOf(resource))]),
  );
}

function rolesInFairOrder(world: World, parent: string): string[] {
  const contender = (path: string, running: Task[]) => {
    const weight = world.roles.find((role) => role.path === path)?.weight ?? 1;
    const [top, bottom] = fullest(world, running, (name) => total.totalCapacity(world, name));
    const share: Fraction = [top, bottom * BigInt(Math.round(weight * 1e6))];
    return { path, share, running: running.length };
  };
  const own = total.runningUnder(world, parent).filter((task) => task.workload.role === parent);
  return total
    .childrenOf(world, parent)
    .map((child) => contender(child, total.runningUnder(world, child)))
    .concat(contender(`${parent}/.`, own))
    .sort((a, b) => compare(a.share, b.share) || a.running - b.running || byText(a.path, b.path))
    .flatMap(({ path }) => (path.endsWith("/.") ? [parent] : rolesInFairOrder(world, path)));
}

function pendingInOrder(world: World) {
  const fair = rolesInFairOrder(world, "").flatMap((role) =>
    world.tasks
      .filter((task) => task.node === null && task.workload.role === role)
      .sort((a, b) => a.turn - b.turn || a.index - b.index),
  );
  const isOwed = (task: Task) =>
    pathTo(task.workload.role).some((role) =>
      Object.keys(requestsOf(task)).some(
        (name) => total.consumed(world, role, name) < total.guarantee(world, role, name),
      ),
    );
  return [...fair.filter(isOwed), ...fair.filter((task) => !isOwed(task))];
}

export const shareProcess = (one: Task, two: Task) =>
  one.workload.process !== undefined &&
  one.workload.process === two.workload.process &&
  one.workload.role === two.workload.role &&
  requestsOf(one).cpu === requestsOf(two).cpu &&
  requestsOf(one).memory === requestsOf(two).memory;

const accepts = (workload: Workload, pool: string) =>
  workload.acceptedRoles?.includes(pool) ?? true;

const mayUse = (workload: Workload, { role }: Reservation) =>
  isUnder(workload.role, role) && accepts(workload, role);

export const portsAreOpen = (world: World, workload: Workload, node: Node) =>
  total.hasPortsFree(world, node.name, workload.ports) &&
  workload.ports.every((port) => {
    const owner = total.reservationsOn(world, node.name).find(({ ports }) => ports.includes(port));
    return hasPort(node, port) && (!owner || mayUse(workload, owner));
  });

/** What the task would take from reservations on the node, whether or not the rest fits. */
export function seatOn(world: World, task: Task, node: Node, inBand = true) {
  const { workload } = task;
  const guest = total.tasksOn(world, node.name).some((other) => shareProcess(other, task));
  const usable = total
    .reservationsOn(world, node.name)
    .filter((reservation) => mayUse(workload, reservation))
    .sort((a, b) => pathTo(b.role).length - pathTo(a.role).length);
  const draws: Draw[] = [];
  let fits = true;
  for (const [resource, request] of Object.entries(requestsOf(task))) {
    if (guest && isCpuOrMemory(resource)) continue;
    let left = request;
    for (const reservation of usable) {
      const amount = Math.min(left, total.idle(world, reservation, resource));
      if (amount > 0) draws.push({ reservation: reservation.id, resource, amount });
      left -= amount;
    }
    const requested = total.charges(total.tasksOn(world, node.name), resource);
    const ceiling = total.ceiling(world, node, resource, inBand);
    if (requested + request > Math.max(ceiling, total.capacity(world, node, resource)))
      fits = false;
    if (
      left > (accepts(workload, "*") ? total.unreservedFree(world, node, resource, ceiling) : 0)
    ) {
      fits = false;
    }
  }
  const isReserved = (port: number) => usable.some(({ ports }) => ports.includes(port));
  if (!portsAreOpen(world, workload, node)) fits = false;
  if (!accepts(workload, "*") && !workload.ports.every(isReserved)) fits = false;
  return {
    node,
    guest,
    draws,
    fits,
    reserved: draws.length > 0 || workload.ports.some(isReserved),
  };
}

type Seat = ReturnType<typeof seatOn>;

export function sit(task: Task, { node, guest, draws }: Seat) {
  Object.assign(task, { node: node.name, guest, draws });
}

const clusterFree = (world: World, name: string) =>
  sum(total.activeNodes(world).map((node) => total.unreservedFree(world, node, name)));

function slacks(world: World, role: string, name: string, free: number) {
  const underLimits = (world.settings.quotaCountsPending ? [] : pathTo(role)).flatMap((path) => {
    const left = total.limit(world, path, name) - total.consumed(world, path, name);
    return [left, left - total.owedToChildren(world, path, name)];
  });
  return [free - total.owedToChildren(world, "", name), ...underLimits];
}

/** Seats the task, looks, and takes it off again. */
export function keepsSlacks(world: World, task: Task, seat: Seat) {
  const { role } = task.workload;
  return Object.keys(requestsOf(task)).every((name) => {
    const free = clusterFree(world, name);
    const before = slacks(world, role, name, free);
    sit(task, seat);
    let freeAfter = clusterFree(world, name);
    if (world.settings.metrics[name]?.overbooking) {
      // While anything is owed, what it takes counts in full, though some may be overbooked room.
      const drawn = sum(seat.draws.map((draw) => (draw.resource === name ? draw.amount : 0)));
      const isOwed = total.owedToChildren(world, "", name) > 0;
      freeAfter = isOwed ? free - (total.charge(task, name) - drawn) : 0;
    }
    const after = slacks(world, role, name, freeAfter);
    Object.assign(task, { node: null, guest: false, draws: [] });
    return after.every((slack, at) => slack >= 0 || slack >= before[at]!);
  });
}

function packCost(world: World, task: Task, node: Node) {
  const whole = (name: string) => total.totalCapacity(world, name);
  const names = resourcesOf(world).filter((name) => whole(name) > 0 && whole(name) < Infinity);
  const want = names.map((name) => (requestsOf(task)[name] ?? 0) / whole(name));
  const free = names.map((name) => total.unreservedFree(world, node, name) / whole(name));
  const lengths = Math.hypot(...want) * Math.hypot(...free);
  const cosine = lengths === 0 ? 0 : sum(want.map((part, at) => part * free[at]!)) / lengths;
  const cost = 1 - cosine + (total.tasksOn(world, node.name).length === 0 ? 0.25 : 0);
  return Math.round(cost * 1e9);
}

function bestSeat(world: World, task: Task) {
  const load = (node: Node) =>
    fullest(world, total.tasksOn(world, node.name), (name) => total.capacity(world, node, name));
  const byStrategy = (a: Node, b: Node) =>
    world.settings.strategy === "spread"
      ? compare(load(a), load(b))
      : packCost(world, task, a) - packCost(world, task, b);
  return total
    .activeNodes(world)
    .filter(({ name }) => task.pinnedTo === null || task.pinnedTo === name)
    .filter((node) => mayStart(task.workload, node))
    .map((node) => ({
      ...seatOn(world, task, node),
      broken: rulesBroken(world, task, node),
      needsBand: !seatOn(world, task, node, false).fits,
    }))
    .filter((seat) => seat.fits && !seat.broken.hard)
    .sort(
      (a, b) =>
        Number(a.broken.soft) - Number(b.broken.soft) ||
        Number(a.needsBand) - Number(b.needsBand) ||
        Number(b.reserved) - Number(a.reserved) ||
        byStrategy(a.node, b.node) ||
        byText(a.node.name, b.node.name),
    )
    .find((seat) => keepsSlacks(world, task, seat));
}

function placeOne(world: World) {
  for (const task of pendingInOrder(world)) {
    const seat = bestSeat(world, task);
    if (!seat) continue;
    sit(task, seat);
    return true;
  }
  return false;
}

export function placeAll(world: World) {
  while (placeOne(world));
}
