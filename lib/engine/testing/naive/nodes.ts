import type { CommandOf } from "@/lib/model/commands";
import { DEFAULT_NODE_PORTS } from "@/lib/model/ports";
import { found, refuseIf, type World } from "./world";

const INHERITED = ["capacity", "machine", "labels"] as const;

const typeNamed = (world: World, name?: string) => world.nodeTypes.find((one) => one.name === name);

export function putNode(world: World, command: CommandOf<"putNode">) {
  const { name, ports = DEFAULT_NODE_PORTS, taints = [] } = command;
  const { nodeType, faultDomain, upgradeDomain } = command;
  const type = typeNamed(world, nodeType);
  const record = {
    ...{ name, ports, taints, nodeType, faultDomain, upgradeDomain },
    capacity: { ...type?.capacity, ...command.capacity },
    machine: { ...type?.machine, ...command.machine },
    labels: { ...type?.labels, ...command.labels },
  };
  const old = world.nodes.find((node) => node.name === name);
  if (old) Object.assign(old, record);
  else world.nodes.push({ state: "active", ...record });
}

export function putNodeType(world: World, command: CommandOf<"putNodeType">) {
  const { name, capacity = {}, machine = {}, labels = {} } = command;
  const [old, type] = [typeNamed(world, name), { name, capacity, machine, labels }];
  for (const node of world.nodes.filter(({ nodeType }) => nodeType === name)) {
    for (const field of INHERITED) {
      const own: Record<string, unknown> = node[field];
      for (const key in { ...old?.[field], ...type[field] }) {
        if (!(key in type[field])) delete own[key];
        else if (old?.[field][key] !== type[field][key]) own[key] = type[field][key];
      }
    }
  }
  world.nodeTypes = [...world.nodeTypes.filter((one) => one !== old), type];
}

export function removeNodeType(world: World, name: string) {
  const type = found(typeNamed(world, name));
  refuseIf(
    world.nodes.some(({ nodeType }) => nodeType === name),
    "type in use",
  );
  world.nodeTypes = world.nodeTypes.filter((one) => one !== type);
}
