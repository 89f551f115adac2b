/** A node's room and a task's use, divided by whom they are reserved for. */
import { chargesOf } from "@/lib/engine/charges";
import { reservationsOn } from "@/lib/engine/read";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { NO_AMOUNTS } from "@/lib/model/amounts";
import { stackKey, stackOf } from "@/lib/model/claims";
import { holdingBeyond, holdsNothing, joinHoldings, NO_HOLDING } from "@/lib/model/holdings";
import { intersectPorts } from "@/lib/model/ports";
import type { Holding, TaskRecord } from "@/lib/model/records";
import type { Pool } from "./resources";

export function sumOf(holdings: readonly Holding[]): Holding {
  return holdings.reduce(joinHoldings, NO_HOLDING);
}

/** Equal reservations are one in Mesos. */
function merged(pools: readonly Pool[]): Pool[] {
  const byKey = new Map<string, Pool>();
  for (const pool of pools) {
    const key = `${pool.user} ${stackKey(pool.stack)}`;
    byKey.set(key, { ...pool, ...joinHoldings(byKey.get(key) ?? NO_HOLDING, pool) });
  }
  return [...byKey.values()].filter((pool) => !holdsNothing(pool));
}

/** Mesos has no word for an unlimited amount, so that is left out. */
function wholeOf({ accounts, record }: NodeBook): Holding {
  const finite = [...accounts].filter(([, { capacity }]) => capacity > 0 && capacity < Infinity);
  const resources = Object.fromEntries(finite.map(([name, { capacity }]) => [name, capacity]));
  return { resources, ports: record.ports };
}

function withRest(whole: Holding, reserved: readonly Pool[], user?: string): Pool[] {
  return merged([{ stack: [], user, ...holdingBeyond(whole, sumOf(reserved)) }, ...reserved]);
}

function reservedPools(state: ClusterState, node: NodeBook): Pool[] {
  return reservationsOn(state, node).map(({ record }) => ({
    resources: record.resources,
    ports: record.ports,
    stack: stackOf(record),
  }));
}

export function totalPools(state: ClusterState, node: NodeBook): Pool[] {
  return withRest(wholeOf(node), reservedPools(state, node));
}

/** As the agent would have been started: with only the static claims. */
export function startingPools(state: ClusterState, node: NodeBook): Pool[] {
  const reserved = reservedPools(state, node)
    .filter(({ stack }) => stack[0]?.kind === "static")
    .map((pool) => ({ ...pool, stack: pool.stack.slice(0, 1) }));
  return withRest(wholeOf(node), reserved);
}

/** A guest in a shared process holds none of its CPU or memory. */
export function holdingOf({ spec, guest }: TaskRecord): Holding {
  const charges = chargesOf(spec, guest).filter(({ request }) => request > 0);
  const resources = Object.fromEntries(charges.map(({ resource, request }) => [resource, request]));
  return { resources, ports: spec.ports };
}

export function taskPools(state: ClusterState, node: NodeBook, task: TaskRecord): Pool[] {
  const { draws, spec } = task;
  const usesAny = draws.length + spec.ports.length > 0;
  const reserved = (usesAny ? reservationsOn(state, node) : []).map(({ record }) => ({
    resources: draws.find(({ reservation }) => reservation === record.id)?.amounts ?? NO_AMOUNTS,
    ports: intersectPorts(spec.ports, record.ports),
    stack: stackOf(record),
    user: spec.role,
  }));
  return withRest(holdingOf(task), reserved, spec.role);
}

export function usedPools(state: ClusterState, node: NodeBook): Pool[] {
  return merged([...node.tasks].flatMap((task) => taskPools(state, node, task)));
}
