/** Mesos names a reservation by its stack of claims, and we by its id. */
import type { Access } from "@/lib/access/access";
import { requireLead } from "@/lib/access/commands";
import { gatherIdle, reservationsUnder } from "@/lib/engine/stacks";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import type { Payload } from "@/lib/formats/mesos/calls";
import { type Pool, poolsOf, type Resource } from "@/lib/formats/mesos/resources";
import { publicAmounts } from "@/lib/model/amounts";
import { stackKey } from "@/lib/model/claims";
import type { CommandInput } from "@/lib/model/commands";
import { describeHolding, holdingBeyond, holdsNothing } from "@/lib/model/holdings";
import type { Claim, Holding } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";

export function agentWithId(state: ClusterState, id: string): NodeBook {
  const [node, twin] = state.nodes.values().filter(({ record }) => record.agentId === id);
  if (node && !twin) return node;
  const quoted = JSON.stringify(id.slice(0, 300));
  throw new Refusal("invalid", `${node ? "Several nodes have" : "No agent has"} the id ${quoted}.`);
}

function poolsIn(resources: readonly Resource[], verb: "reserve" | "unreserve"): Pool[] {
  for (const { name, type, extras } of resources) {
    const extra = extras.find((one) => verb === "reserve" || one !== "allocation_info");
    if (extra) throw new Refusal("invalid", `A resource to ${verb} cannot have "${extra}".`);
    if (type === "SCALAR" || (type === "RANGES" && name === "ports")) continue;
    throw new Refusal("no-room", `The agent has no ${type} resource ${JSON.stringify(name)}.`);
  }
  return poolsOf(resources);
}

function dynamicPools(resources: readonly Resource[], verb: "reserve" | "unreserve"): Pool[] {
  const pools = poolsIn(resources, verb);
  if (pools.some(({ stack }) => stack.at(-1)?.kind !== "dynamic")) {
    throw new Refusal(
      "invalid",
      `Each resource to ${verb} needs a role and a dynamic reservation.`,
    );
  }
  if (pools.every(holdsNothing)) throw new Refusal("invalid", `There is nothing to ${verb}.`);
  return pools.filter((pool) => !holdsNothing(pool));
}

function written({ resources, ports }: Holding): {
  resources: Record<string, number>;
  ports: Holding["ports"][number][];
} {
  return { resources: publicAmounts(resources), ports: [...ports] };
}

/** Adds the claims of the pool's stack from `depth` up. */
function pushes({ record }: NodeBook, pool: Pool, depth: number): CommandInput[] {
  return pool.stack.slice(depth).map((claim, at) => ({
    type: "reserve",
    node: record.name,
    ...claim,
    ...written(pool),
    ...(depth + at > 0 && { refines: pool.stack.slice(0, depth + at) }),
    merge: true,
  }));
}

/** Lifts the claims of the pool's stack down to `depth`. */
function lifts(
  state: ClusterState,
  node: NodeBook,
  pool: Pool,
  depth: number,
  access: Access,
): CommandInput[] {
  // Before it is looked for, or the refusal would tell what another team has.
  for (const { role } of pool.stack.slice(depth)) requireLead(access, role);
  const levels = pool.stack.length - depth;
  if (levels === 0) return [];
  const { parts, missing } = gatherIdle(reservationsUnder(state, node, pool.stack), node, pool);
  if (!holdsNothing(missing)) {
    const message = `What ${pool.stack.at(-1)?.role} has idle on ${node.record.name} under that principal and those labels is short by ${describeHolding(missing)}.`;
    throw new Refusal("no-room", message);
  }
  return parts.map(([{ id }, part]) => ({
    type: "unreserve",
    id,
    ...written(part),
    ...(levels > 1 && { levels }),
  }));
}

function sharedDepth(one: readonly Claim[], two: readonly Claim[]): number {
  const differs = one.findIndex(
    (claim, at) => stackKey([claim]) !== stackKey(two.slice(at, at + 1)),
  );
  return differs < 0 ? one.length : differs;
}

function move(
  state: ClusterState,
  node: NodeBook,
  payload: Payload<"RESERVE_RESOURCES">,
  access: Access,
): CommandInput[] {
  const [[from, ...others], [to, ...rest]] = [
    poolsIn(payload.source, "reserve"),
    poolsIn(payload.resources, "reserve"),
  ];
  const isMove =
    from &&
    to &&
    others.length + rest.length === 0 &&
    holdsNothing(holdingBeyond(from, to)) &&
    holdsNothing(holdingBeyond(to, from));
  if (!isMove) {
    const message =
      '"source" and "resources" must hold equal amounts, each under one stack of reservations.';
    throw new Refusal("invalid", message);
  }
  const depth = sharedDepth(from.stack, to.stack);
  if ([from, to].some(({ stack }) => stack[depth]?.kind === "static")) {
    throw new Refusal("invalid", "A static reservation cannot be made or released by a call.");
  }
  return [...lifts(state, node, from, depth, access), ...pushes(node, to, depth)];
}

export function reserveResources(
  state: ClusterState,
  payload: Payload<"RESERVE_RESOURCES">,
  access: Access,
): CommandInput[] {
  const node = agentWithId(state, payload.agent_id);
  if (payload.source.length > 0) return move(state, node, payload, access);
  return dynamicPools(payload.resources, "reserve").flatMap((pool) =>
    pushes(node, pool, pool.stack.length - 1),
  );
}

export function unreserveResources(
  state: ClusterState,
  payload: Payload<"UNRESERVE_RESOURCES">,
  access: Access,
): CommandInput[] {
  const node = agentWithId(state, payload.agent_id);
  return dynamicPools(payload.resources, "unreserve").flatMap((pool) =>
    lifts(state, node, pool, pool.stack.length - 1, access),
  );
}
