/** Nodes as agents, for `GET_AGENTS` and for the older `/slaves`. */
import { regionAndZoneOf } from "@/lib/engine/eligibility";
import { isActive } from "@/lib/engine/read";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { compareText } from "@/lib/model/order";
import type { NodeRecord } from "@/lib/model/records";
import { startingPools, sumOf, totalPools, usedPools } from "./pools";
import { flatResources, type Pool, resourceList, unlessEmpty } from "./resources";

/** The release whose wire formats these are. */
export const MESOS_VERSION = "1.11.0";
const AGENT_PORT = 5051;
const CAPABILITIES = [
  "MULTI_ROLE",
  "HIERARCHICAL_ROLE",
  "RESERVATION_REFINEMENT",
  "AGENT_DRAINING",
];

export function nodesInOrder(state: ClusterState): NodeBook[] {
  return state.nodes.values().sort((one, two) => compareText(one.record.name, two.record.name));
}

/** Only a path of two levels or more has both a region and a zone. */
function domainOf(node: NodeRecord): object | undefined {
  const { region, zone } = regionAndZoneOf(node);
  if (region === undefined) return undefined;
  return { fault_domain: { region: { name: region }, zone: { name: zone } } };
}

function commonFields(node: NodeBook): object {
  const { name, state, gracePeriod } = node.record;
  const grace =
    gracePeriod === undefined ? undefined : { nanoseconds: Math.round(gracePeriod * 1e9) };
  return {
    pid: `slave(1)@${name}:${AGENT_PORT}`,
    version: MESOS_VERSION,
    active: isActive(node),
    deactivated: state === "cordoned" || state === "drained",
    drain_info:
      state === "drained"
        ? { state: "DRAINED", config: { max_grace_period: grace, mark_gone: false } }
        : undefined,
  };
}

function* agents(state: ClusterState): Generator<object> {
  for (const node of nodesInOrder(state)) {
    const { agentId, name, labels } = node.record;
    const attributes = Object.entries(labels).map(([key, value]) => ({
      name: key,
      type: "TEXT",
      text: { value },
    }));
    yield {
      agent_info: {
        id: { value: agentId },
        hostname: name,
        port: AGENT_PORT,
        resources: unlessEmpty(resourceList(startingPools(state, node))),
        attributes: unlessEmpty(attributes),
        domain: domainOf(node.record),
      },
      ...commonFields(node),
      total_resources: unlessEmpty(resourceList(totalPools(state, node))),
      allocated_resources: unlessEmpty(resourceList(usedPools(state, node))),
      capabilities: CAPABILITIES.map((type) => ({ type })),
    };
  }
}

export function getAgents(state: ClusterState): object {
  return { agents: agents(state), recovered_agents: [] };
}

function byHolder(pools: readonly Pool[], write: (pools: Pool[]) => object): object {
  const holderOf = ({ stack }: Pool): string | undefined => stack.at(-1)?.role;
  const roles = new Set(pools.flatMap((pool) => holderOf(pool) ?? []));
  return Object.fromEntries(
    [...roles].map((role) => [role, write(pools.filter((pool) => holderOf(pool) === role))]),
  );
}

/** `full` adds the lists of whole resource objects, which `/slaves` has and `/state` lacks. */
export function* slaves(
  state: ClusterState,
  nodes: readonly NodeBook[],
  full: boolean,
): Generator<object> {
  const flat = (pools: readonly Pool[]): object => flatResources(sumOf(pools));
  for (const node of nodes) {
    const [total, used] = [totalPools(state, node), usedPools(state, node)];
    const unreserved = total.filter(({ stack }) => stack.length === 0);
    yield {
      id: node.record.agentId,
      hostname: node.record.name,
      port: AGENT_PORT,
      attributes: node.record.labels,
      domain: domainOf(node.record),
      ...commonFields(node),
      capabilities: CAPABILITIES,
      resources: flat(total),
      used_resources: flat(used),
      offered_resources: flat([]),
      reserved_resources: byHolder(total, flat),
      unreserved_resources: flat(unreserved),
      ...(full && {
        reserved_resources_full: byHolder(total, resourceList),
        unreserved_resources_full: resourceList(unreserved),
        used_resources_full: resourceList(used),
        offered_resources_full: [],
      }),
    };
  }
}
