/** A cluster file's nodes. What was set on one here, and the file has no word on, is kept. */
import { publicAmounts } from "@/lib/model/amounts";
import type { CommandInput } from "@/lib/model/commands";
import { DEFAULT_NODE_PORTS } from "@/lib/model/ports";
import type { NodeRecord, NodeTypeRecord, OperatingSystem } from "@/lib/model/records";
import type { NodeEntry } from "./cluster-file";

export type NodeInput = Extract<CommandInput, { type: "putNode" }>;

type Entries<Value> = Readonly<Record<string, Value>>;

/** What a node has that it did not get from its type. */
export function ownEntries<Value>(
  node: Entries<Value> = {},
  type: Entries<Value> = {},
): Entries<Value> {
  return Object.fromEntries(Object.entries(node).filter(([key, value]) => type[key] !== value));
}

export function nodeOf(
  { name, fields }: NodeEntry,
  type: NodeTypeRecord,
  os: OperatingSystem | undefined,
  current: NodeRecord | undefined,
  formerType: NodeTypeRecord | undefined,
): NodeInput {
  return {
    type: "putNode",
    name,
    nodeType: type.name,
    capacity: publicAmounts({
      ...ownEntries(current?.capacity, formerType?.capacity),
      ...type.capacity,
    }),
    labels: { ...ownEntries(current?.labels, formerType?.labels), ...type.labels },
    // A size that was measured on the machine is better than one given for its whole type.
    machine: publicAmounts({
      ...type.machine,
      ...ownEntries(current?.machine, formerType?.machine),
    }),
    faultDomain: fields.text("FaultDomain") ?? current?.faultDomain,
    upgradeDomain: fields.text("UpgradeDomain") ?? current?.upgradeDomain,
    os: os ?? current?.os,
    agentId: current?.agentId ?? name,
    ports: [...(current?.ports ?? DEFAULT_NODE_PORTS)],
    taints: current?.taints?.slice(),
  };
}
