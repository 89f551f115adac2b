import type { CommandInput } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import { DEFAULT_NODE_PORTS } from "@/lib/model/ports";
import type { ClusterRecords } from "@/lib/model/records";

/** The records that these commands leave in an empty cluster, as far as an import looks at them. */
export function clusterOf(inputs: readonly CommandInput[]): ClusterRecords {
  const [nodes, roles] = [new Map(), new Map()];
  const [reservations, workloads, tasks]: object[][] = [[], [], []];
  for (const input of inputs) {
    const command = parseCommand(input);
    if (command.type === "putNode") {
      const unset = { capacity: {}, machine: {}, labels: {}, ports: DEFAULT_NODE_PORTS };
      nodes.set(command.name, { ...unset, state: "active", agentId: command.name, ...command });
    } else if (command.type === "setNodeState") {
      nodes.get(command.node).state = command.state;
    } else if (command.type === "setQuota" || command.type === "setWeight") {
      const change =
        command.type === "setWeight"
          ? { weight: command.weight }
          : { quotas: [{ guarantee: {}, limit: {}, ...command }] };
      const role = roles.get(command.role) ?? { path: command.role, quotas: [] };
      roles.set(command.role, { ...role, ...change });
    } else if (command.type === "reserve") {
      const id = `r${reservations.length + 1}`;
      reservations.push({ id, kind: "dynamic", ports: [], labels: {}, ...command });
    } else if (command.type === "putWorkload") {
      const unset = { role: "*", replicas: 1, requests: {}, limits: {}, ports: [] };
      const containers = (command.containers ?? []).map((one) => ({
        requests: {},
        limits: {},
        ...one,
      }));
      workloads.push({ ...unset, ...command, containers });
      tasks.push({ workload: command.name, node: command.node ?? null });
    }
  }
  const records = {
    cluster: { nodeTypes: [] },
    nodes: [...nodes.values()],
    roles: [...roles.values()],
    reservations,
    workloads,
    tasks,
  };
  return records as unknown as ClusterRecords;
}
