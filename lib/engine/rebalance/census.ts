/** What the board reads from the books, remembered for as long as a book stays the same. */
import type { TaskSpec } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { KeptOrder } from "../kept-order";
import { isActive, isTied, nodeAccount } from "../read";
import type { ClusterState, NodeBook, WorkloadBook } from "../state";
import { Selection } from "../table";

export function requestsNothing({ requests }: TaskSpec): boolean {
  for (const resource in requests) if (requests[resource] !== 0) return false;
  return true;
}

export const FIGURES_PER_RESOURCE = 5;

/** For each resource: the load, the capacity, the room under each ceiling, and the excess. */
export function figuresOf(book: NodeBook, resources: readonly string[]): number[] {
  const figures: number[] = [];
  for (const resource of resources) {
    const account = nodeAccount(book, resource);
    const { requested, capacity, reserved, drawn, normalCeiling, hardCeiling } = account;
    figures.push(
      requested,
      capacity,
      Math.max(0, (reserved ? capacity : normalCeiling) - requested),
      Math.max(0, hardCeiling - requested),
      // Unreserved use must also leave the reservations whole.
      Math.max(0, requested - hardCeiling, requested - drawn - Math.max(0, hardCeiling - reserved)),
    );
  }
  return figures;
}

export interface CensusEntry {
  readonly name: string;
  readonly book: NodeBook;
  readonly active: boolean;
  /** It has a taint that evicts. */
  readonly evicts: boolean;
  /** Of its tasks that are not on every node: how many there are, and how many request nothing. */
  readonly tenants: number;
  readonly weightless: number;
  /** As last asked for, with the resources that they were for. */
  figures?: { readonly key: string; readonly values: readonly number[] };
}

const NODES = new Selection((book: NodeBook): CensusEntry[] => {
  const { name, taints } = book.record;
  let [tenants, weightless] = [0, 0];
  for (const { pinnedTo, spec } of book.tasks) {
    if (isTied({ pinnedTo, spec })) continue;
    tenants++;
    if (requestsNothing(spec)) weightless++;
  }
  const evicts = taints?.some(({ effect }) => effect === "NoExecute") ?? false;
  return [{ name, book, active: isActive(book), evicts, tenants, weightless, figures: undefined }];
});

const BY_NAME = new KeptOrder(({ name }: CensusEntry) => name);

export function* censusOf(state: ClusterState): Steps<CensusEntry[]> {
  return BY_NAME.sorted(state.nodes, yield* state.nodes.select(NODES));
}

const UPGRADING = new Selection(({ record }: WorkloadBook) =>
  record.upgrading ? [record.name] : [],
);

export function* upgradingIn(state: ClusterState): Steps<Set<string>> {
  return new Set(yield* state.workloads.select(UPGRADING));
}
