/**
 * The rules of docs/rules.md in their plainest form, for the engine to be compared with. It is
 * slow on purpose, and shares no logic with the engine.
 */
import type { Command } from "@/lib/model/commands";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import { putNode, putNodeType, removeNodeType } from "./nodes";
import { placeAll } from "./place";
import { checkAdmission, checkQuota, roleNamed, setQuota } from "./quotas";
import { reserve, unreserve, update } from "./reservations";
import { tasksOn } from "./totals";
import { end, followNodes, putWorkload, scale, sendBack } from "./workloads";
import { hasSets, tasksOf, workloadNamed } from "./workloads";
import { byText, found, Refused, refuseIf, type World } from "./world";

export type Verdict = { accepted: true; world: World } | { accepted: false; why: string };

export function emptyWorld(): World {
  const lists = { nodes: [], nodeTypes: [], roles: [], reservations: [], workloads: [], tasks: [] };
  return { settings: DEFAULT_SETTINGS, ...lists, submitters: [], turns: 0, reservationsMade: 0 };
}

function apply(world: World, command: Command, now: number) {
  const nodeNamed = (name: string) => found(world.nodes.find((node) => node.name === name));
  const vacate = (node: string) => tasksOn(world, node).forEach((task) => sendBack(world, task));
  switch (command.type) {
    case "putNode":
      return putNode(world, command);
    case "putNodeType":
      return putNodeType(world, command);
    case "removeNodeType":
      return removeNodeType(world, command.nodeType);
    case "labelNode": {
      const { labels } = nodeNamed(command.node);
      for (const key of command.remove ?? []) delete labels[key];
      return Object.assign(labels, command.set);
    }
    case "setNodeState":
      nodeNamed(command.node).state = command.state;
      if (command.state === "drained" || command.state === "down") vacate(command.node);
      return;
    case "removeNode":
      vacate(nodeNamed(command.node).name);
      world.nodes = world.nodes.filter(({ name }) => name !== command.node);
      world.reservations = world.reservations.filter(({ node }) => node !== command.node);
      return;
    case "setQuota":
      return setQuota(world, command, now);
    case "setWeight":
      roleNamed(world, command.role).weight = command.weight ?? 1;
      return;
    case "reserve":
      return reserve(world, command, now);
    case "updateReservation":
      return update(world, command, now);
    case "unreserve":
      return unreserve(world, command);
    case "putWorkload":
      return putWorkload(world, command);
    case "scaleWorkload":
      return scale(world, workloadNamed(world, command.workload), command.replicas);
    case "setUpgrading":
      workloadNamed(world, command.workload).upgrading = command.upgrading;
      return;
    case "removeWorkload":
      scale(world, workloadNamed(world, command.workload), 0);
      world.workloads = world.workloads.filter(({ name }) => name !== command.workload);
      return;
    case "finishTask": {
      const workload = workloadNamed(world, command.workload);
      refuseIf(workload.replicas === "everyNode", "runs on every node");
      refuseIf(hasSets(workload), "keeps whole sets");
      end(world, found(tasksOf(world, workload.name).find(({ index }) => index === command.index)));
      workload.replicas = Number(workload.replicas) - 1;
      return;
    }
    case "updateSettings":
      world.settings = { ...world.settings, ...command.settings };
      return;
    default:
      return command satisfies never;
  }
}

/** The world after the batch, or why it is refused. `before` is left as it is. */
export function applyBatch(before: World, commands: readonly Command[], now: number): Verdict {
  const world = structuredClone(before);
  try {
    const claims = new Map<string, World>();
    for (const command of commands) {
      if (command.type === "setQuota") {
        if (command.force) claims.delete(command.role);
        else claims.set(command.role, structuredClone(world));
      }
      apply(world, command, now);
    }
    for (const workload of world.workloads.toSorted((a, b) => byText(a.name, b.name))) {
      if (workload.replicas === "everyNode") followNodes(world, workload);
    }
    claims.forEach((then, role) => checkQuota(before, then, world, role));
    placeAll(world);
    for (const role of world.submitters.splice(0)) checkAdmission(before, world, role);
    return { accepted: true, world };
  } catch (error) {
    if (error instanceof Refused) return { accepted: false, why: error.message };
    throw error;
  }
}

/** The world once what is due has lapsed. */
export function applyExpiry(before: World, now: number): World {
  const world = structuredClone(before);
  const lasts = ({ expiresAt = Infinity }: { expiresAt?: number }) => expiresAt > now;
  for (const role of world.roles) role.quotas = role.quotas.filter(lasts);
  world.reservations = world.reservations.filter(lasts);
  const left = world.reservations.map(({ id }) => id);
  for (const task of world.tasks) {
    task.draws = task.draws.filter(({ reservation }) => left.includes(reservation));
  }
  placeAll(world);
  return world;
}

/** The node of each task, by "workload#index"; null while it is pending. */
export function placementsIn(world: World): Record<string, string | null> {
  return Object.fromEntries(world.tasks.map((t) => [`${t.workload.name}#${t.index}`, t.node]));
}
