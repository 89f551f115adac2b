/** The causes of a wait as the API defines them, each by trying the task in a changed world. */
import { keepsSlacks, portsAreOpen, seatOn, sit } from "./place";
import { mayStart, rulesBroken } from "./rules";
import * as total from "./totals";
import {
  hasPort,
  isCpuOrMemory,
  isUnder,
  type Node,
  pathTo,
  requestsOf,
  sum,
  type Task,
  type World,
} from "./world";

type Seat = ReturnType<typeof seatOn>;

function breaksLimit(world: World, task: Task, seat: Seat | undefined) {
  if (world.settings.quotaCountsPending) return false;
  return pathTo(task.workload.role).some((role) =>
    Object.entries(requestsOf(task)).some(([name, request]) => {
      const before = total.consumed(world, role, name);
      if (seat) sit(task, seat);
      const after = seat ? total.consumed(world, role, name) : before + request;
      Object.assign(task, { node: null, guest: false, draws: [] });
      return after > before && after > total.limit(world, role, name);
    }),
  );
}

export function causesOf(world: World, task: Task) {
  const { workload } = task;
  const accepts = (pool: string) => workload.acceptedRoles?.includes(pool) ?? true;
  const usable = (node: Node) =>
    total
      .reservationsOn(world, node.name)
      .filter(({ role }) => isUnder(workload.role, role) && accepts(role));
  const needs = (node: Node) =>
    Object.entries(requestsOf(task)).filter(
      ([name]) => !(seatOn(world, task, node).guest && isCpuOrMemory(name)),
    );

  const eligible = total
    .activeNodes(world)
    .filter(
      (node) =>
        [null, node.name].includes(task.pinnedTo) &&
        mayStart(workload, node) &&
        !rulesBroken(world, task, node).hard &&
        workload.ports.every((port) => hasPort(node, port)) &&
        (accepts("*") ||
          usable(node).length > 0 ||
          needs(node).length + workload.ports.length === 0),
    );
  const whole = (node: Node, name: string) => total.ceiling(world, node, name, true);
  const large = eligible.filter((node) =>
    needs(node).every(
      ([name, request]) =>
        request <= whole(node, name) &&
        (accepts("*") || request <= sum(usable(node).map(({ resources }) => resources[name] ?? 0))),
    ),
  );
  const seats = large.map((node) => seatOn(world, task, node));
  const fitting = seats.filter(({ fits }) => fits);
  const lacksRoom = fitting.length === 0 && large.length > 0;

  const withoutOthers = (node: Node): World => {
    const kept = world.reservations.filter(
      (one) => one.node !== node.name || usable(node).includes(one),
    );
    return {
      ...world,
      reservations: kept,
      tasks: world.tasks.map((one) =>
        one === task
          ? one
          : {
              ...one,
              draws: one.draws.filter((draw) => kept.some(({ id }) => id === draw.reservation)),
            },
      ),
    };
  };
  const reserved = lacksRoom && large.some((node) => seatOn(withoutOthers(node), task, node).fits);
  const room = (node: Node, name: string) =>
    Math.min(
      Math.max(0, whole(node, name) - total.charges(total.tasksOn(world, node.name), name)),
      sum(usable(node).map((one) => total.idle(world, one, name))) +
        (accepts("*") ? total.unreservedFree(world, node, name, whole(node, name)) : 0),
    );
  const hasPorts = (node: Node) =>
    portsAreOpen(world, workload, node) &&
    (accepts("*") ||
      workload.ports.every((port) => usable(node).some(({ ports }) => ports.includes(port))));
  const fragmented =
    lacksRoom &&
    eligible.some(hasPorts) &&
    Object.entries(requestsOf(task)).every(
      ([name, request]) =>
        eligible.some((node) => !needs(node).some(([one]) => one === name)) ||
        sum(eligible.map((node) => room(node, name))) >= request,
    );

  const tried = fitting.length > 0 ? fitting : seats;
  const limited =
    tried.length > 0
      ? tried.every((seat) => breaksLimit(world, task, seat))
      : breaksLimit(world, task, undefined);
  const unowed: World = {
    ...world,
    roles: world.roles.map((role) => ({
      ...role,
      quotas: role.quotas.map((quota) => ({ ...quota, guarantee: {} })),
    })),
  };
  const holds = {
    constraint: eligible.length === 0,
    "too-large": eligible.length > 0 && large.length === 0,
    "quota-limit": limited,
    reserved,
    fragmented,
    full: lacksRoom && !fragmented && !reserved,
  };
  return {
    causes: Object.keys(holds).filter((cause) => holds[cause]),
    /** Whether guarantees alone keep it from a node. Beside a limit, they may or may not bind as well. */
    isHeld:
      fitting.some((seat) => keepsSlacks(unowed, task, seat)) &&
      !fitting.some((seat) => keepsSlacks(world, task, seat)),
    fits: fitting.length > 0,
  };
}
