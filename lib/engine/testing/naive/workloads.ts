import type { CommandOf } from "@/lib/model/commands";
import { portsAreOpen, seatOn, shareProcess, sit } from "./place";
import { mayStart, mayStay } from "./rules";
import { activeNodes, tasksOn } from "./totals";
import {
  byText,
  found,
  isCpuOrMemory,
  isUnder,
  portList,
  refuseIf,
  requestsOf,
  sum,
} from "./world";
import type { Task, Workload, World } from "./world";

type Put = CommandOf<"putWorkload">;

export const tasksOf = (world: World, name: string) =>
  world.tasks.filter((task) => task.workload.name === name);

export const workloadNamed = (world: World, name: string) =>
  found(world.workloads.find((workload) => workload.name === name));

/** Takes the task off its node, passing the charge for a shared process on. */
export function sendBack(world: World, task: Task) {
  if (task.node === null) return;
  const [heir] = tasksOn(world, task.node)
    .filter((other) => !task.guest && other !== task && shareProcess(other, task))
    .sort((a, b) => byText(a.workload.name, b.workload.name) || a.index - b.index);
  if (heir) {
    heir.guest = false;
    heir.draws.push(...task.draws.filter(({ resource }) => isCpuOrMemory(resource)));
  }
  Object.assign(task, { node: null, guest: false, draws: [] });
}

export function end(world: World, task: Task) {
  sendBack(world, task);
  world.tasks = world.tasks.filter((other) => other !== task);
}

function submit(world: World, workload: Workload, turn: number, pinnedTo: string | null) {
  let index = 0;
  while (tasksOf(world, workload.name).some((task) => task.index === index)) index++;
  world.submitters.push(workload.role);
  world.tasks.push({ workload, index, turn, pinnedTo, node: null, guest: false, draws: [] });
}

export function followNodes(world: World, workload: Workload) {
  const pinnedTo = (node: string | null) =>
    tasksOf(world, workload.name).filter((task) => task.pinnedTo === node);
  const eligible = activeNodes(world).filter((node) => mayStart(workload, node));
  for (const task of tasksOf(world, workload.name)) {
    const node = world.nodes.find(({ name }) => name === task.pinnedTo);
    if (!node || !(task.node ? mayStay(workload, node) : eligible.includes(node))) end(world, task);
  }
  const turn = ++world.turns;
  for (const { name } of eligible.sort((a, b) => byText(a.name, b.name))) {
    const surplus = pinnedTo(name).sort((a, b) => a.index - b.index);
    surplus.slice(workload.partitions).forEach((task) => end(world, task));
  }
  for (const { name } of eligible) {
    while (pinnedTo(name).length < workload.partitions) submit(world, workload, turn, name);
  }
}

type Sets = Pick<Workload, "partitions" | "primaryRequests">;

export const hasSets = (sets: Sets) => sets.partitions > 1 || sets.primaryRequests !== undefined;

function dropSurplus(world: World, workload: Workload, replicas: Workload["replicas"], sets: Sets) {
  const everyNode = replicas === "everyNode";
  refuseIf(everyNode ? sets.primaryRequests : replicas % sets.partitions, "not whole sets");
  const keptFirst = tasksOf(world, workload.name).sort(
    (a, b) => Number(a.node === null) - Number(b.node === null) || a.index - b.index,
  );
  const changesKind = everyNode !== (workload.replicas === "everyNode");
  const kept = changesKind ? 0 : everyNode ? Infinity : replicas;
  const surplus = keptFirst.filter((task, rank) => (hasSets(sets) ? task.index : rank) >= kept);
  surplus.forEach((task) => end(world, task));
  workload.replicas = replicas;
}

export function scale(world: World, workload: Workload, replicas: Workload["replicas"]) {
  dropSurplus(world, workload, replicas, workload);
  if (replicas === "everyNode") return followNodes(world, workload);
  const turn = ++world.turns;
  while (tasksOf(world, workload.name).length < replicas) submit(world, workload, turn, null);
}

function effectiveRequests({ requests = {}, limits = {}, containers = [] }: Put) {
  const names = [requests, ...containers.map((one) => one.requests ?? {})].flatMap(Object.keys);
  const effective = [...new Set(names)].sort().map((name) => {
    const request = requests[name] ?? sum(containers.map((one) => one.requests?.[name] ?? 0));
    const below = (most: unknown, least = 0) => typeof most === "number" && most < least;
    refuseIf(below(limits[name], request), "limit below request");
    for (const one of containers) {
      refuseIf(below(one.limits?.[name], one.requests?.[name]), "limit below request");
    }
    return [name, request] as const;
  });
  return Object.fromEntries(effective.filter(([, request]) => request > 0));
}

function recordOnNode(world: World, workload: Workload, name: string) {
  const node = found(world.nodes.find((one) => one.name === name));
  refuseIf(workload.replicas === "everyNode", "everyNode on one node");
  refuseIf(node.state === "drained" || node.state === "down", "node runs nothing");
  for (const task of tasksOf(world, workload.name).sort((a, b) => a.index - b.index)) {
    if (task.node === name) continue;
    sendBack(world, task);
    refuseIf(!portsAreOpen(world, workload, node), "port taken");
    sit(task, seatOn(world, task, node));
  }
}

export function putWorkload(world: World, command: Put) {
  const names = (command.containers ?? []).map(({ name }) => name);
  refuseIf(new Set(names).size < names.length, "repeated container");
  const shape = {
    role: command.role ?? "*",
    ports: portList(command.ports),
    process: command.process,
    acceptedRoles: command.acceptedRoles && [...new Set(command.acceptedRoles)].sort(),
    constraint: command.constraint,
    tolerations: command.tolerations ?? [],
    apart: command.apart,
    spread: command.spread ?? [],
    partitions: command.partitions ?? 1,
  };
  const primary = { ...command, requests: { ...command.requests, ...command.primaryRequests } };
  const put = {
    ...shape,
    requests: effectiveRequests(command),
    primaryRequests: command.primaryRequests && effectiveRequests(primary),
    upgrading: command.upgrading ?? false,
  };
  const foreign = (pool: string) => pool !== "*" && !isUnder(shape.role, pool);
  refuseIf(shape.acceptedRoles?.some(foreign), "another role's pool");
  const replicas = command.replicas ?? 1;
  const submitters = [...world.submitters];
  let workload = world.workloads.find(({ name }) => name === command.name);
  if (!workload) world.workloads.push((workload = { name: command.name, replicas: 0, ...put }));
  dropSurplus(world, workload, replicas, put);
  const differ = (one: object, two: object) => JSON.stringify(one) !== JSON.stringify(two);
  const next = { ...workload, ...put };
  const isReshaped = differ({ ...workload, ...shape }, workload);
  for (const task of tasksOf(world, workload.name)) {
    if (!isReshaped && !differ(requestsOf(task), requestsOf({ ...task, workload: next }))) continue;
    sendBack(world, task);
    world.submitters.push(shape.role);
  }
  Object.assign(workload, put);
  scale(world, workload, replicas);
  if (command.node === undefined) return;
  recordOnNode(world, workload, command.node);
  world.submitters = submitters;
}
