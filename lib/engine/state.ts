/** A cluster in memory: its records, each in a book with the totals derived from them. */
import type { Amounts } from "@/lib/model/amounts";
import type { Ports } from "@/lib/model/ports";
import type {
  ClusterRecord,
  NodeRecord,
  ReservationRecord,
  RoleRecord,
  TaskRecord,
  WorkloadRecord,
} from "@/lib/model/records";
import { type ReadonlyTable, Table } from "./table";
import type { TaskSet } from "./task-set";

/** One resource on one node. */
export interface NodeAccount {
  /** Infinity for a load metric that the node does not list. */
  capacity: number;
  /** What requests stay under while there is a choice: the capacity less its buffer. */
  normalCeiling: number;
  /** What they never pass: the capacity with its overbooking. */
  hardCeiling: number;
  requested: number;
  limits: number;
  /** How many of its tasks have a ceiling. */
  capped: number;
  reserved: number;
  /** The part of `requested` that comes out of `reserved`. */
  drawn: number;
}

export type Ceiling = "normalCeiling" | "hardCeiling";

export interface NodeBook {
  record: NodeRecord;
  readonly accounts: Map<string, NodeAccount>;
  readonly tasks: TaskSet;
  /** Ids, in the order in which they are drawn on. */
  reservations: readonly string[];
  usedPorts: Ports;
}

/** One resource in one role's subtree. */
export interface RoleAccount {
  requested: number;
  /** The part of `requested` that is the role's own work, not a descendant's. */
  ownRequested: number;
  limits: number;
  capped: number;
  /** The requests of pending tasks. */
  waiting: number;
  /** On active nodes only. */
  idleReserved: number;
  guarantee: number;
  /** Infinity when there is none. */
  limit: number;
  owed: number;
  owedToChildren: number;
}

export interface RoleBook {
  readonly path: string;
  record: RoleRecord | undefined;
  readonly accounts: Map<string, RoleAccount>;
  /** The names of its own, not its descendants'. */
  workloads: ReadonlySet<string>;
  running: number;
  ownRunning: number;
  pending: number;
  /** How many records name it or a descendant. At none, the role ceases to exist. */
  references: number;
}

export interface ReservationBook {
  record: ReservationRecord;
  used: Amounts;
}

export interface WorkloadBook {
  record: WorkloadRecord;
  /** By index, with gaps where tasks have finished. */
  readonly slots: (TaskRecord | undefined)[];
  running: number;
  pending: number;
}

/** One resource over all nodes. The sums leave out the nodes where it is unlimited. */
export interface RoomAccount {
  capacity: number;
  reserved: number;
  /** Unreserved, on active nodes. */
  free: number;
  unlimitedNodes: number;
  unlimitedActiveNodes: number;
}

/** One version of a cluster. Nothing in it changes, so it can be shared and cached by identity. */
export interface ClusterState {
  readonly cluster: ClusterRecord;
  readonly nodes: ReadonlyTable<NodeBook>;
  /** Includes the root role, whose totals are the cluster's. */
  readonly roles: ReadonlyTable<RoleBook>;
  readonly reservations: ReadonlyTable<ReservationBook>;
  readonly workloads: ReadonlyTable<WorkloadBook>;
  readonly room: ReadonlyMap<string, RoomAccount>;
  readonly taintedNodes: number;
  /** A whole pass of placement left it so. Never said of a loaded state, which other rules may have placed. */
  readonly isAtRest: boolean;
}

/** The next version, in the making. Only the functions under `books/` write to its books. */
export interface Draft extends ClusterState {
  cluster: ClusterRecord;
  readonly nodes: Table<NodeBook>;
  readonly roles: Table<RoleBook>;
  readonly reservations: Table<ReservationBook>;
  readonly workloads: Table<WorkloadBook>;
  readonly room: Map<string, RoomAccount>;
  taintedNodes: number;
  isAtRest: boolean;
  /** Role lineages already opened for writing, since every task looks its own up. */
  readonly lineages: Map<string, readonly RoleBook[]>;
  /** By role, the sets of workloads that this draft has copied and may change. */
  readonly workloadNames: Map<string, Set<string>>;
}

// Copies are spelled out. A spread would give each another hidden class, and slow every reader down.

export function newNodeAccount(like?: NodeAccount): NodeAccount {
  return {
    capacity: like?.capacity ?? 0,
    normalCeiling: like?.normalCeiling ?? 0,
    hardCeiling: like?.hardCeiling ?? 0,
    requested: like?.requested ?? 0,
    limits: like?.limits ?? 0,
    capped: like?.capped ?? 0,
    reserved: like?.reserved ?? 0,
    drawn: like?.drawn ?? 0,
  };
}

export function newRoleAccount(like?: RoleAccount): RoleAccount {
  return {
    requested: like?.requested ?? 0,
    ownRequested: like?.ownRequested ?? 0,
    limits: like?.limits ?? 0,
    capped: like?.capped ?? 0,
    waiting: like?.waiting ?? 0,
    idleReserved: like?.idleReserved ?? 0,
    guarantee: like?.guarantee ?? 0,
    limit: like?.limit ?? Infinity,
    owed: like?.owed ?? 0,
    owedToChildren: like?.owedToChildren ?? 0,
  };
}

export function newRoomAccount(like?: RoomAccount): RoomAccount {
  return {
    capacity: like?.capacity ?? 0,
    reserved: like?.reserved ?? 0,
    free: like?.free ?? 0,
    unlimitedNodes: like?.unlimitedNodes ?? 0,
    unlimitedActiveNodes: like?.unlimitedActiveNodes ?? 0,
  };
}

const NO_WORKLOADS: ReadonlySet<string> = new Set();

export function newRoleBook(path: string): RoleBook {
  return {
    path,
    record: undefined,
    accounts: new Map(),
    workloads: NO_WORKLOADS,
    running: 0,
    ownRunning: 0,
    pending: 0,
    references: 0,
  };
}

function copyAccounts<Account>(
  accounts: ReadonlyMap<string, Account>,
  copyOf: (account: Account) => Account,
): Map<string, Account> {
  const copy = new Map<string, Account>();
  accounts.forEach((account, resource) => copy.set(resource, copyOf(account)));
  return copy;
}

export function emptyState(cluster: ClusterRecord): ClusterState {
  return {
    cluster,
    nodes: new Table<NodeBook>((book) => ({
      ...book,
      accounts: copyAccounts(book.accounts, newNodeAccount),
      tasks: book.tasks.copy(),
    })),
    roles: new Table<RoleBook>((book) => ({
      ...book,
      accounts: copyAccounts(book.accounts, newRoleAccount),
    })),
    reservations: new Table<ReservationBook>((book) => ({ ...book })),
    workloads: new Table<WorkloadBook>((book) => ({ ...book, slots: book.slots.slice() })),
    room: new Map(),
    taintedNodes: 0,
    isAtRest: false,
  };
}

export function fork(state: ClusterState): Draft {
  return {
    cluster: state.cluster,
    nodes: state.nodes.fork(),
    roles: state.roles.fork(),
    reservations: state.reservations.fork(),
    workloads: state.workloads.fork(),
    room: copyAccounts(state.room, newRoomAccount),
    taintedNodes: state.taintedNodes,
    isAtRest: false,
    lineages: new Map(),
    workloadNames: new Map(),
  };
}
