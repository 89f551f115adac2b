/** The naive model's data: plain arrays, with no totals. It imports nothing from the engine. */
import type { Amounts } from "@/lib/model/amounts";
import type { CommandOf } from "@/lib/model/commands";
import type { Ports } from "@/lib/model/ports";
import type { NodeState, Quota } from "@/lib/model/records";
import type { Settings } from "@/lib/model/settings";
import type { Taint, Toleration } from "@/lib/model/taints";

export interface Node {
  name: string;
  state: NodeState;
  capacity: Amounts;
  machine: Amounts;
  ports: Ports;
  labels: Record<string, string>;
  taints: Taint[];
  nodeType?: string;
  faultDomain?: string;
  upgradeDomain?: string;
}

type NodeType = Pick<Node, "name" | "capacity" | "machine" | "labels">;

interface Role {
  path: string;
  weight: number;
  quotas: Quota[];
}

export interface Reservation {
  id: string;
  node: string;
  role: string;
  isStatic: boolean;
  resources: Record<string, number>;
  ports: number[];
  expiresAt?: number;
}

export interface Workload {
  name: string;
  role: string;
  replicas: CommandOf<"scaleWorkload">["replicas"];
  /** Effective, without zeros. */
  requests: Amounts;
  ports: number[];
  process?: string;
  acceptedRoles?: string[];
  constraint?: string;
  tolerations: Toleration[];
  apart?: "nodes" | "domains";
  spread: { by: string; most?: number }[];
  partitions: number;
  /** Effective, without zeros. */
  primaryRequests?: Amounts;
  upgrading: boolean;
}

export interface Draw {
  reservation: string;
  resource: string;
  amount: number;
}

export interface Task {
  workload: Workload;
  index: number;
  turn: number;
  node: string | null;
  pinnedTo: string | null;
  guest: boolean;
  draws: Draw[];
}

export interface World {
  settings: Settings;
  nodes: Node[];
  nodeTypes: NodeType[];
  roles: Role[];
  /** Oldest first. */
  reservations: Reservation[];
  workloads: Workload[];
  tasks: Task[];
  /** The roles to which the batch in hand has submitted work. */
  submitters: string[];
  turns: number;
  reservationsMade: number;
}

export class Refused extends Error {}

export function refuseIf(condition: unknown, why: string) {
  if (condition) throw new Refused(why);
}

export function found<Item>(item: Item | undefined) {
  if (item === undefined) throw new Refused("not found");
  return item;
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const byText = (one: string, two: string) => (one < two ? -1 : one > two ? 1 : 0);
export const isCpuOrMemory = (resource: string) => resource === "cpu" || resource === "memory";

export const requestsOf = ({ workload, index }: Pick<Task, "workload" | "index">) =>
  (index < workload.partitions && workload.primaryRequests) || workload.requests;

export const portList = (ports: Ports = []) =>
  ports.flatMap(({ begin, end }) => Array.from({ length: end - begin + 1 }, (_, at) => begin + at));

export const hasPort = (node: Node, port: number) =>
  node.ports.some(({ begin, end }) => begin <= port && port <= end);

/** The cluster as a whole is the role "". */
export const isUnder = (path: string, ancestor: string) =>
  ancestor === "" || `${path}/`.startsWith(`${ancestor}/`);

/** "a/b" gives "a" and "a/b". */
export const pathTo = (role: string) =>
  role.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));
