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
  isAtRest: boolean;
  /** Role lineages already opened for writing, since every task looks its own up. */
  readonly lineages: Map<string, readonly RoleBook[]>;
  /** By role, the sets of workloads that this draft has copied and may change. */
  readonly workloadNames: Map<string, Set<string>>;
}

export function newNodeAccount(): NodeAccount {
  return {
    capacity: 0,
    normalCeiling: 0,
    hardCeiling: 0,
    requested: 0,
    limits: 0,
    capped: 0,
    reserved: 0,
    drawn: 0,
  };
}

export function newRoleAccount(): RoleAccount {
  return {
    requested: 0,
    ownRequested: 0,
    limits: 0,
    capped: 0,
    waiting: 0,
    idleReserved: 0,
    guarantee: 0,
    limit: Infinity,
    owed: 0,
    owedToChildren: 0,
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

export function newRoomAccount(): RoomAccount {
  return { capacity: 0, reserved: 0, free: 0, unlimitedNodes: 0, unlimitedActiveNodes: 0 };
}

function copyAccounts<Account extends object>(
  accounts: ReadonlyMap<string, Account>,
  blank: () => Account,
): Map<string, Account> {
  const copy = new Map<string, Account>();
  // A spread would give the copy another hidden class, and slow every reader down.
  accounts.forEach((account, resource) => copy.set(resource, Object.assign(blank(), account)));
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
    isAtRest: false,
    lineages: new Map(),
    workloadNames: new Map(),
  };
}
