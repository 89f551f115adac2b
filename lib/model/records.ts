/** What is stored. Totals are never here: the engine derives them. Times are epoch milliseconds. */
import type { Amounts, Limits } from "./amounts";
import type { ContainerSettings } from "./container-settings";
import type { Demo } from "./demo";
import type { Ports } from "./ports";
import type { Measured, Namespace, Traits } from "./reported";
import type { Settings } from "./settings";
import type { Spread } from "./spread";
import type { Taint, Toleration } from "./taints";

export const NODE_STATES = ["active", "cordoned", "drained", "down"] as const;
export type NodeState = (typeof NODE_STATES)[number];

/** Unlike a cordoned node, which keeps what it has. */
export function runsNothing(state: NodeState): boolean {
  return state === "drained" || state === "down";
}

export const RESERVATION_KINDS = ["dynamic", "static"] as const;
export type ReservationKind = (typeof RESERVATION_KINDS)[number];

export const OPERATING_SYSTEMS = ["linux", "windows"] as const;
export type OperatingSystem = (typeof OPERATING_SYSTEMS)[number];

/** `nodes`: at most one replica of a partition on a node. `domains`: the domain rules as well. */
export const SEPARATIONS = ["nodes", "domains"] as const;
export type Separation = (typeof SEPARATIONS)[number];

export const HOSTS = ["process", "container"] as const;
export type Host = (typeof HOSTS)[number];

export const EVERY_NODE = "everyNode";

export type Labels = Readonly<Record<string, string>>;

/** What its nodes start with. Each node's record holds its own copy, so nothing else reads this. */
export interface NodeTypeRecord {
  readonly name: string;
  readonly capacity: Amounts;
  readonly machine: Amounts;
  readonly labels: Labels;
}

export const MODES = ["managed", "observed"] as const;
export const PLATFORMS = ["mesos", "kubernetes"] as const;

/** Where an observed cluster's records came from. */
export interface Mirror {
  readonly platform: (typeof PLATFORMS)[number];
  /** When they were last refreshed. */
  readonly at: number;
  /** While a connector feeds it: the id of the last update, which the next one names. */
  readonly feed?: string;
}

export interface ClusterRecord {
  readonly id: string;
  /** Tells this cluster from an earlier, deleted one that had the same id. */
  readonly incarnation: string;
  readonly name: string;
  readonly mode: (typeof MODES)[number];
  /** Set if, and only if, it is observed. */
  readonly mirror?: Mirror;
  /** Only on the cluster that a new database starts with. No export or copy carries it. */
  readonly demo?: Demo;
  readonly settings: Settings;
  /** Sorted by name. */
  readonly nodeTypes: readonly NodeTypeRecord[];
  readonly createdAt: number;
  /** Rises by one with each committed batch; 0 until the first. */
  readonly revision: number;
  readonly lastSubmission: number;
  readonly lastReservation: number;
}

export interface NodeRecord {
  readonly name: string;
  readonly agentId: string;
  readonly state: NodeState;
  /** The manual capacity, as written. `deriveCapacity` gives the one that counts. */
  readonly capacity: Amounts;
  readonly machine: Amounts;
  readonly ports: Ports;
  readonly labels: Labels;
  readonly faultDomain?: string;
  readonly upgradeDomain?: string;
  readonly nodeType?: string;
  /** In seconds: what the drain in force allowed its tasks. It is only recorded. */
  readonly gracePeriod?: number;
  readonly os?: OperatingSystem;
  readonly taints?: readonly Taint[];
  /** Measured, and more than its tasks' use: the system's own is in it. */
  readonly used?: Amounts;
}

export interface Quota {
  readonly guarantee: Amounts;
  readonly limit: Amounts;
  readonly expiresAt?: number;
}

/** What the work of a subtree must declare, so that none of it escapes quota. */
export interface RequestRules {
  /** The resources of which each task must request some. */
  readonly require: readonly string[];
  /** For CPU and memory, the most that a limit may be, in multiples of the request. */
  readonly maxLimitRatio?: number;
}

/** Stored only for a role that has a weight, a quota, rules or a namespace. */
export interface RoleRecord {
  readonly path: string;
  readonly weight?: number;
  /** The last is in force. Each lapses before the one ahead of it, to which it gives way. */
  readonly quotas: readonly Quota[];
  readonly rules?: RequestRules;
  readonly namespace?: Namespace;
}

/** For whom, and by whom, something is reserved. */
export interface Claim {
  readonly role: string;
  readonly kind: ReservationKind;
  readonly labels: Labels;
  readonly principal?: string;
}

export interface Holding {
  readonly resources: Amounts;
  readonly ports: Ports;
}

export interface ReservationRecord extends Claim, Holding {
  readonly id: string;
  readonly node: string;
  /** The claims beneath its own, the outermost role's first. What it releases goes back to them. */
  readonly refines?: readonly Claim[];
  readonly note?: string;
  readonly expiresAt?: number;
  readonly createdAt: number;
  /** Unset while any task uses it. */
  readonly idleSince?: number;
}

export interface Container {
  readonly name: string;
  readonly cpuShares?: number;
  readonly requests: Amounts;
  readonly limits: Limits;
  readonly host?: Host;
  readonly settings?: ContainerSettings;
}

/** Where a workload's tasks may go, beyond having room. */
export interface PlacementRules {
  readonly constraint?: string;
  readonly tolerations?: readonly Toleration[];
  readonly apart?: Separation;
  readonly spread?: readonly Spread[];
  /** Unset is 1. The task of index i is in partition i mod this. */
  readonly partitions?: number;
}

/** Amounts are as written. `taskSpecOf` gives the ones that count. */
export interface WorkloadRecord extends PlacementRules {
  readonly name: string;
  readonly role: string;
  /** Of all partitions together. */
  readonly replicas: number | typeof EVERY_NODE;
  readonly requests: Amounts;
  readonly limits: Limits;
  readonly containers: readonly Container[];
  readonly ports: Ports;
  readonly process?: string;
  /** The pools it may use: `*` for unreserved room, a role for its reservations. Unset is all. */
  readonly acceptedRoles?: readonly string[];
  /** Set for a stateful workload: what the first task of each partition requests in place of `requests`. */
  readonly primaryRequests?: Amounts;
  /** Rebalancing leaves it alone, but for repairs where the settings allow those. */
  readonly upgrading?: true;
  /** What runs it: a framework, in Mesos's word. */
  readonly scheduler?: string;
  /** The scheduler that its own tasks are, as those of a Marathon under the root Marathon. */
  readonly hostsScheduler?: string;
  readonly traits?: Traits;
  readonly measured?: Measured;
}

/** What one task asks for. Equal tasks share one object, which caches go by. */
export interface TaskSpec extends PlacementRules {
  readonly role: string;
  readonly requests: Amounts;
  /** The sum of the limits that are set, even where the task as a whole is uncapped. */
  readonly limits: Amounts;
  /** The resources in which it has a ceiling. In all others it is uncapped. */
  readonly capped: readonly string[];
  readonly ports: Ports;
  readonly process?: string;
  readonly acceptedRoles?: readonly string[];
  readonly traits?: Traits;
}

export interface Draw {
  readonly reservation: string;
  readonly amounts: Amounts;
}

export interface TaskRecord {
  readonly workload: string;
  readonly index: number;
  /** Its turn within its role: lower goes first. */
  readonly submission: number;
  readonly spec: TaskSpec;
  /** Null while pending. */
  readonly node: string | null;
  /** The only node it may run on, for a task of an `everyNode` workload. */
  readonly pinnedTo: string | null;
  readonly draws: readonly Draw[];
  /** It runs in a shared process whose CPU and memory are charged to another task. */
  readonly guest: boolean;
  readonly submittedAt: number;
  readonly startedAt: number | null;
}

export interface TaskKey {
  readonly workload: string;
  readonly index: number;
}

/** A whole cluster. The lists are in no particular order. */
export interface ClusterRecords {
  readonly cluster: ClusterRecord;
  readonly nodes: readonly NodeRecord[];
  readonly roles: readonly RoleRecord[];
  readonly reservations: readonly ReservationRecord[];
  readonly workloads: readonly WorkloadRecord[];
  readonly tasks: readonly TaskRecord[];
}

export interface TableChanges<Value, Key = string> {
  readonly put: readonly Value[];
  readonly remove: readonly Key[];
}

/** What takes one revision to the next. No key is both put and removed. */
export interface RecordChanges {
  readonly cluster: ClusterRecord;
  readonly nodes: TableChanges<NodeRecord>;
  readonly roles: TableChanges<RoleRecord>;
  readonly reservations: TableChanges<ReservationRecord>;
  readonly workloads: TableChanges<WorkloadRecord>;
  readonly tasks: TableChanges<TaskRecord, TaskKey>;
}
