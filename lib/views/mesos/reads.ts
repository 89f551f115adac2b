/** The operator API's reads. A generator in a reply stands for a list, made as it is sent. */
import { isActive } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { getAgents, MESOS_VERSION, nodesInOrder, slaves } from "./agents";
import { getFrameworks, getTasks, olderFrameworks } from "./frameworks";
import { unlessEmpty } from "./resources";
import { getRoles, quotaStatus, weightInfos } from "./roles";

export const READ_CALLS: ReadonlyMap<string, (state: ClusterState) => object> = new Map(
  Object.entries({
    GET_HEALTH: (): object => ({ healthy: true }),
    GET_VERSION: (): object => ({ version_info: { version: MESOS_VERSION } }),
    GET_WEIGHTS: (state: ClusterState): object => ({
      weight_infos: unlessEmpty(weightInfos(state)),
    }),
    GET_QUOTA: (state: ClusterState): object => ({ status: quotaStatus(state) }),
    GET_ROLES: getRoles,
    GET_AGENTS: getAgents,
    GET_TASKS: getTasks,
    GET_FRAMEWORKS: getFrameworks,
    GET_STATE: (state: ClusterState): object => ({
      get_tasks: getTasks(state),
      get_executors: {},
      get_frameworks: getFrameworks(state),
      get_agents: getAgents(state),
    }),
  }),
);

export function olderSlaves(state: ClusterState, agentId: string | undefined): object {
  const nodes = nodesInOrder(state).filter(
    ({ record }) => record.agentId === (agentId ?? record.agentId),
  );
  return { slaves: slaves(state, nodes, true), recovered_slaves: [] };
}

export function olderState(state: ClusterState): object {
  const nodes = nodesInOrder(state);
  const active = nodes.filter(isActive).length;
  return {
    version: MESOS_VERSION,
    id: state.cluster.incarnation,
    cluster: state.cluster.name,
    start_time: state.cluster.createdAt / 1000,
    activated_slaves: active,
    deactivated_slaves: nodes.length - active,
    slaves: slaves(state, nodes, false),
    recovered_slaves: [],
    frameworks: olderFrameworks(state),
    completed_frameworks: [],
    orphan_tasks: [],
    unregistered_frameworks: [],
  };
}
