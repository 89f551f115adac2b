/** Agents to nodes and reservations. */
import { claimOf, stackKey } from "@/lib/model/claims";
import { labelsField } from "@/lib/model/fields";
import { joinHoldings, NO_HOLDING } from "@/lib/model/holdings";
import { LIMITS } from "@/lib/model/limits";
import { compareText } from "@/lib/model/order";
import { mergePorts, NO_PORTS, subtractPorts } from "@/lib/model/ports";
import type { Claim, NodeRecord, NodeState, ReservationRecord } from "@/lib/model/records";
import { readValue } from "../documents";
import { asName, UniqueNames } from "../names";
import type { Omissions } from "../omissions";
import type { FileReport } from "../report";
import type { Agent } from "./reported";
import type { Pool } from "./resources";

export type Reservation = Omit<ReservationRecord, "createdAt">;

export interface Host {
  readonly agent: Agent;
  readonly node: NodeRecord;
  readonly reservations: readonly Reservation[];
}

function stateOf({ isConnected, isDeactivated, isDrained }: Agent, hasWork: boolean): NodeState {
  if (isConnected && !isDeactivated) return "active";
  if (hasWork) return "cordoned";
  return isDrained ? "drained" : isDeactivated ? "cordoned" : "down";
}

/** Some frameworks label each resource of each task, which makes each a reservation of its own. */
export function withoutLabels(stack: readonly Claim[]): Claim[] {
  return stack.map((claim) => ({ ...claim, labels: {} }));
}

function fewEnough(pools: readonly Pool[], onMerge: () => void): readonly Pool[] {
  if (pools.length <= LIMITS.reservationsPerNode) return pools;
  onMerge();
  const merged = new Map<string, Pool>();
  for (const pool of pools) {
    const stack = withoutLabels(pool.stack);
    const key = stackKey(stack);
    merged.set(key, { stack, ...joinHoldings(merged.get(key) ?? NO_HOLDING, pool) });
  }
  return [...merged.values()];
}

/** By agent id. `busy` holds the ids of those that run something. */
export function hostsOf(
  agents: readonly Agent[],
  busy: ReadonlySet<string>,
  report: FileReport,
  omissions: Omissions,
): Map<string, Host> {
  const hosts = new Map<string, Host>();
  const sharers = new Map<string, number>();
  for (const { hostname } of agents) sharers.set(hostname, (sharers.get(hostname) ?? 0) + 1);
  const names = new UniqueNames();
  let lastId = 0;

  for (const agent of agents.toSorted((one, two) => compareText(one.id, two.id))) {
    const { id, hostname, port, total } = agent;
    if (hosts.has(id)) report.error(`The agent ${id} comes twice`);
    const isShared = sharers.get(hostname) !== 1 && port !== undefined;
    const name = names.take(isShared ? `${hostname}:${port}` : hostname || id);
    for (const skipped of total.skipped)
      omissions.add(`The resource "${skipped}" is left out`, name);
    const pools = fewEnough(agent.reserved, () =>
      omissions.add(
        "Reservations that differ only in their labels are joined, to keep their number down",
        name,
      ),
    );
    if (pools.length > LIMITS.reservationsPerNode) {
      report.error(
        `${name} is past the limit of ${LIMITS.reservationsPerNode} reservations on a node`,
      );
    }
    let reservedPorts = NO_PORTS;
    const reservations = pools.map(({ stack, resources, ports }): Reservation => {
      const own = subtractPorts(ports, reservedPorts);
      if (own.length === 0 && ports.length > 0)
        report.error(`${name} has a port in two reservations`);
      reservedPorts = mergePorts(reservedPorts, ports);
      const refines = stack.slice(0, -1);
      return {
        ...{ id: `r${++lastId}`, node: name, resources, ports: own },
        ...claimOf(stack.at(-1) as Claim),
        ...(refines.length > 0 && { refines }),
      };
    });
    const node: NodeRecord = {
      name,
      agentId: id,
      state: stateOf(agent, busy.has(id)),
      capacity: total.resources,
      machine: {},
      ports: total.ports,
      labels: readValue(labelsField, agent.attributes, `The attributes of ${name}`, report) ?? {},
      ...(agent.faultDomain !== undefined && { faultDomain: asName(agent.faultDomain) }),
    };
    hosts.set(id, { agent, node, reservations });
  }
  return hosts;
}
