/** The nodes, numbered by name, with what their books say in flat arrays. */
import { compareText } from "@/lib/model/order";
import type { TaskSpec } from "@/lib/model/records";
import { compareResources } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { pace, type Steps } from "@/lib/model/steps";
import { isActive, isTied, nodeAccount } from "../read";
import type { Ceiling, ClusterState, NodeBook } from "../state";
import type { ReadonlyTable } from "../table";

export function requestsNothing({ requests }: TaskSpec): boolean {
  for (const resource in requests) if (requests[resource] !== 0) return false;
  return true;
}

export interface Census {
  readonly resources: readonly string[];
  readonly names: readonly string[];
  readonly numbers: ReadonlyMap<string, number>;
  readonly books: NodeBook[];
  /** Each has a row for each node, and a column for each resource and then for the count. */
  readonly grids: Readonly<Record<"load" | "capacity" | Ceiling | "excess", Float64Array>>;
  /** By node: how many of its tasks are not on every node. */
  readonly tenants: number[];
  readonly isActive: boolean[];
  /** It has a taint that evicts. */
  readonly evicts: boolean[];
}

function requestedIn(state: ClusterState): string[] {
  return [...(state.roles.get(ROOT_ROLE)?.accounts ?? [])]
    .flatMap(([resource, { requested }]) => (requested > 0 ? [resource] : []))
    .sort(compareResources);
}

/** All but the counts of its tasks, which take going through them. */
export function enterAccounts(
  { resources, books, grids }: Census,
  node: number,
  book: NodeBook,
): void {
  books[node] = book;
  resources.forEach((resource, column) => {
    const cell = node * (resources.length + 1) + column;
    const account = nodeAccount(book, resource);
    const { requested, capacity, reserved, drawn, normalCeiling, hardCeiling } = account;
    grids.load[cell] = requested;
    grids.capacity[cell] = capacity;
    grids.normalCeiling[cell] = Math.max(0, (reserved ? capacity : normalCeiling) - requested);
    grids.hardCeiling[cell] = Math.max(0, hardCeiling - requested);
    // Unreserved use must also leave the reservations whole.
    const unreservedExcess = requested - drawn - Math.max(0, hardCeiling - reserved);
    grids.excess[cell] = Math.max(0, requested - hardCeiling, unreservedExcess);
  });
}

/** The cell of a node's row that counts its tasks that request nothing. */
function countCell({ resources }: Census, node: number): number {
  return node * (resources.length + 1) + resources.length;
}

function countsOf(book: NodeBook, earlier?: Census): { tenants: number; weightless: number } {
  const node = earlier?.numbers.get(book.record.name) ?? -1;
  if (earlier?.books[node] === book) {
    const weightless = earlier.grids.load[countCell(earlier, node)] as number;
    return { tenants: earlier.tenants[node] as number, weightless };
  }
  let [tenants, weightless] = [0, 0];
  for (const task of book.tasks) {
    if (isTied(task)) continue;
    tenants++;
    if (requestsNothing(task.spec)) weightless++;
  }
  return { tenants, weightless };
}

function enter(census: Census, node: number, book: NodeBook, earlier?: Census): void {
  const { grids } = census;
  const { tenants, weightless } = countsOf(book, earlier);
  enterAccounts(census, node, book);
  const counted = countCell(census, node);
  grids.load[counted] = weightless;
  grids.capacity[counted] = grids.normalCeiling[counted] = grids.hardCeiling[counted] = Infinity;
  census.tenants[node] = tenants;
  census.isActive[node] = isActive(book);
  census.evicts[node] = book.record.taints?.some(({ effect }) => effect === "NoExecute") ?? false;
}

/** `earlier` bears on speed alone. */
export function* takeCensus(state: ClusterState, earlier?: Census): Steps<Census> {
  const resources = requestedIn(state);
  const books = state.nodes
    .values()
    .sort((one, two) => compareText(one.record.name, two.record.name));
  const names = books.map(({ record }) => record.name);
  const grid = (): Float64Array => new Float64Array(books.length * (resources.length + 1));
  const census: Census = {
    resources,
    names,
    numbers: new Map(names.map((name, node) => [name, node])),
    books,
    grids: {
      load: grid(),
      capacity: grid(),
      normalCeiling: grid(),
      hardCeiling: grid(),
      excess: grid(),
    },
    tenants: [],
    isActive: [],
    evicts: [],
  };
  yield* pace(books.entries(), ([node, book]) => enter(census, node, book, earlier));
  return census;
}

interface Kept {
  readonly census: Census;
  /** What it is true of. */
  readonly nodes: ReadonlyTable<NodeBook>;
}

/** By the family of a cluster's tables of nodes, so that each goes when its cluster does. */
const kept = new WeakMap<object, Kept>();

/** Undefined, with only some nodes caught up, if a node or a resource has come or gone. */
function* caughtUp({ census, nodes }: Kept, state: ClusterState): Steps<Census | undefined> {
  let isAlike = census.resources.join() === requestedIn(state).join();
  yield* pace(state.nodes.eachDifferenceFrom(nodes), ({ key, before, after }) => {
    if (!before || !after) isAlike = false;
    else if (isAlike) enter(census, census.numbers.get(key) as number, after);
  });
  return isAlike ? census : undefined;
}

/** `takeCensus`, from the one last given back, reading only the nodes that differ. It is for the caller alone. */
export function* retakeCensus(state: ClusterState): Steps<Census> {
  const last = kept.get(state.nodes.family);
  kept.delete(state.nodes.family);
  return (last && (yield* caughtUp(last, state))) ?? (yield* takeCensus(state, last?.census));
}

/** The census must be true of the state's nodes, and those must not change again. */
export function returnCensus({ nodes }: ClusterState, census: Census): void {
  kept.set(nodes.family, { census, nodes });
}
