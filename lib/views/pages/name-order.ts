/** Nodes in the order of their names, which is kept, as few edits change a node's record. */
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import type { NodeRecord } from "@/lib/model/records";
import { nameKey } from "../listing";
import { firstRows } from "../select";

interface Order {
  readonly records: readonly NodeRecord[];
  /** Of `records`, sorted. */
  readonly positions: readonly number[];
}

/** By the family of a cluster's tables of nodes, so that each goes when its cluster does. */
const lastOrders = new WeakMap<object, Order>();

export function nodesByName(state: ClusterState): NodeBook[] {
  const nodes = state.nodes.values();
  const records = nodes.map(({ record }) => record);
  let order = lastOrders.get(state.nodes.family);
  if (
    order?.records.length !== records.length ||
    order.records.some((one, at) => one !== records[at])
  ) {
    const keyOf = (at: number): string[] => [nameKey(records[at] as NodeRecord)];
    order = { records, positions: firstRows([...records.keys()], { keyOf }, records.length + 1) };
    lastOrders.set(state.nodes.family, order);
  }
  return order.positions.map((at) => nodes[at] as NodeBook);
}
