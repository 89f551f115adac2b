import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { nameKey } from "../listing";
import { KeptOrder } from "./kept-order";

const BY_NAME = new KeptOrder(({ record }: NodeBook) => nameKey(record));

export function nodesByName({ nodes }: ClusterState): NodeBook[] {
  return BY_NAME.sorted(nodes, nodes.values());
}
