/** A node type's amounts and labels are copied to its nodes, whose records stay the whole truth. */
import { NO_AMOUNTS } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import { counted } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { compareText } from "@/lib/model/order";
import type { NodeRecord, NodeTypeRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { pace, type Steps } from "@/lib/model/steps";
import { writeNode } from "../books/nodes";
import { nodeTypeOf } from "../read";
import type { ClusterState } from "../state";
import { type Editing, requireAtMost } from "./edit";

type Entries<Value> = Readonly<Record<string, Value>>;

/** `own`, with each entry that differs between `before` and `after` set or removed. */
function following<Value>(
  own: Entries<Value>,
  before: Entries<Value> = {},
  after: Entries<Value>,
): Entries<Value> {
  const [old, changed] = [new Map(Object.entries(before)), new Map(Object.entries(own))];
  for (const key of old.keys()) if (!Object.hasOwn(after, key)) changed.delete(key);
  for (const [key, value] of Object.entries(after)) {
    if (old.get(key) !== value) changed.set(key, value);
  }
  return Object.fromEntries(changed);
}

function nodesOfType(state: ClusterState, name: string): NodeRecord[] {
  return state.nodes.values().flatMap(({ record }) => (record.nodeType === name ? [record] : []));
}

export function* putNodeType({ draft }: Editing, command: CommandOf<"putNodeType">): Steps<void> {
  const { name, capacity = NO_AMOUNTS, machine = NO_AMOUNTS, labels = {} } = command;
  const old = nodeTypeOf(draft, name);
  const type: NodeTypeRecord = { name, capacity, machine, labels };
  const nodeTypes = [...draft.cluster.nodeTypes.filter((one) => one !== old), type];
  requireAtMost(nodeTypes.length, LIMITS.nodeTypes, "node types in a cluster");
  nodeTypes.sort((one, two) => compareText(one.name, two.name));
  draft.cluster = { ...draft.cluster, nodeTypes };
  yield* pace(nodesOfType(draft, name), (node) => {
    const record = {
      ...node,
      capacity: following(node.capacity, old?.capacity, capacity),
      machine: following(node.machine, old?.machine, machine),
      labels: following(node.labels, old?.labels, labels),
    };
    requireAtMost(Object.keys(record.labels).length, LIMITS.labels, "labels on a node", "labels");
    writeNode(draft, record);
  });
}

export function removeNodeType({ draft }: Editing, command: CommandOf<"removeNodeType">): void {
  const { nodeType: name } = command;
  const place = { field: "nodeType" };
  const old = nodeTypeOf(draft, name);
  if (!old) throw new Refusal("not-found", `There is no node type "${name}".`, place);
  const { length } = nodesOfType(draft, name);
  if (length > 0) {
    throw new Refusal("in-use", `${name} is still the type of ${counted(length, "node")}.`, place);
  }
  const nodeTypes = draft.cluster.nodeTypes.filter((one) => one !== old);
  draft.cluster = { ...draft.cluster, nodeTypes };
}
