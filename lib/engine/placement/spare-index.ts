/**
 * The index of all nodes, handed on from one pass of placement to the next, so that a small edit
 * measures only the nodes that differ. A pass takes it away while it works. One that runs beside it
 * builds its own, and one that is abandoned gives nothing back.
 */
import { isActive } from "../read";
import type { Ceiling, ClusterState, Draft, NodeBook } from "../state";
import type { ReadonlyTable } from "../table";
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

/** All that an index depends on, other than its nodes. */
function termsOf(state: ClusterState, space: Space): string {
  return `${state.cluster.settings.strategy} ${space.key} ${space.totals.join()}`;
}

/** Past this share of the nodes, a new index is quicker to build. */
const MOST_CHANGED = 0.25;

/** Undefined unless the same nodes are there, and most of them unchanged. */
function changedNodes({ nodes }: ClusterState, spare: Spare): NodeBook[] | undefined {
  const changed: NodeBook[] = [];
  for (const { before, after } of nodes.eachDifferenceFrom(spare.nodes)) {
    if (!before || !after || changed.length > MOST_CHANGED * nodes.size) return undefined;
    changed.push(after);
  }
  return changed;
}

/** An index of the unreserved room on every active node, for the caller alone. */
export function takeIndex(state: ClusterState, space: Space, ceiling: Ceiling): NodeIndex {
  const spare = spares[ceiling].get(state.nodes.family);
  spares[ceiling].delete(state.nodes.family);
  const changed = spare?.terms === termsOf(state, space) && changedNodes(state, spare);
  if (!changed) {
    const scope = { ceiling, admits: isActive };
    return new NodeIndex(state.nodes.values(), space, state.cluster.settings.strategy, scope);
  }
  for (const node of changed) spare.index.update(node);
  spare.index.forgetMisses();
  return spare.index;
}

/** The index must be true of the draft's nodes, and their books tidy. */
export function returnIndex(draft: Draft, space: Space, ceiling: Ceiling, index: NodeIndex): void {
  const spare = { index, nodes: draft.nodes.snapshot(), terms: termsOf(draft, space) };
  spares[ceiling].set(draft.nodes.family, spare);
}
