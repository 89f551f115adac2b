/**
 * The index of all nodes, handed on from one pass of placement to the next, so that a small edit
 * measures only the nodes that differ. A pass takes it away while it works. One that runs beside it
 * builds its own, and one that is abandoned gives nothing back.
 */
import { isActive } from "../read";
import type { Ceiling, ClusterState, Draft, NodeBook } from "../state";
import type { Difference, ReadonlyTable } from "../table";
import { NodeIndex } from "./node-index";
import type { Space } from "./space";

interface Spare {
  readonly index: NodeIndex;
  /** What it is true of, which need not be any state that was committed. */
  readonly nodes: ReadonlyTable<NodeBook>;
  readonly terms: string;
}

/** By the family of a cluster's tables of nodes, so that they go when the cluster does. */
const spares: Record<Ceiling, WeakMap<object, Spare>> = {
  normalCeiling: new WeakMap(),
  hardCeiling: new WeakMap(),
};

/** All that an index depends on, other than its nodes. To `spread`, earlier totals serve as well. */
function termsOf(state: ClusterState, space: Space): string {
  const { strategy } = state.cluster.settings;
  return `${strategy} ${space.key} ${strategy === "pack" ? space.totals.join() : ""}`;
}

/** Past this share of the nodes, a new index is quicker to build. */
const MOST_CHANGED = 0.25;

/** Brings the spare up to the state. Returns false, with the spare spoilt, if too much has changed. */
function catchUp({ index, nodes: known }: Spare, { nodes }: ClusterState): boolean {
  const changed: Difference<NodeBook>[] = [];
  for (const difference of nodes.eachDifferenceFrom(known)) {
    if (changed.length > MOST_CHANGED * nodes.size) return false;
    changed.push(difference);
  }
  index.forgetMisses();
  return changed.every(({ key, after }) => index.put(key, after));
}

/** An index of the unreserved room on every active node, for the caller alone. */
export function takeIndex(state: ClusterState, space: Space, ceiling: Ceiling): NodeIndex {
  const spare = spares[ceiling].get(state.nodes.family);
  spares[ceiling].delete(state.nodes.family);
  if (spare?.terms === termsOf(state, space) && catchUp(spare, state)) return spare.index;
  const scope = { ceiling, admits: isActive };
  return new NodeIndex(state.nodes.values(), space, state.cluster.settings.strategy, scope);
}

/** The index must be true of the draft's nodes, and their books tidy. */
export function returnIndex(draft: Draft, space: Space, ceiling: Ceiling, index: NodeIndex): void {
  const spare = { index, nodes: draft.nodes.snapshot(), terms: termsOf(draft, space) };
  spares[ceiling].set(draft.nodes.family, spare);
}
