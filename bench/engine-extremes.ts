/** Clusters and batches that are within the limits, and that would show any cost that is not linear. */
import type { CommandInput } from "@/lib/model/commands";

export interface Extreme {
  readonly name: string;
  /** Applied first, and not timed. */
  readonly setUp?: () => CommandInput[];
  readonly batch: () => CommandInput[];
}

type Fields = Partial<Extract<CommandInput, { type: "putWorkload" }>>;

const SMALL = { cpu: 0.1, memory: 128 };

function times(count: number, make: (at: number) => CommandInput): CommandInput[] {
  return Array.from({ length: count }, (_, at) => make(at));
}

const nodes = (count: number = 5_000): CommandInput[] =>
  times(count, (at) => ({
    type: "putNode",
    name: `n${at}`,
    capacity: { cpu: 64, memory: 262_144 },
  }));

const workloads = (count: number, fields: (at: number) => Fields): CommandInput[] =>
  times(count, (at) => ({ type: "putWorkload", name: `w${at}`, requests: SMALL, ...fields(at) }));

const reserveEverywhere = (resources: Record<string, number>, port?: number): CommandInput[] =>
  times(5_000, (at) => ({
    type: "reserve",
    node: `n${at}`,
    role: "r",
    resources,
    ports: portOf(port),
  }));

function portOf(port: number | undefined): { begin: number; end: number }[] {
  return port === undefined ? [] : [{ begin: port, end: port }];
}

const finishInTurn = (count: number): CommandInput[] =>
  times(count, (index) => ({ type: "finishTask", workload: "w0", index }));

export const EXTREMES: readonly Extreme[] = [
  {
    name: "150,000 workloads of one replica",
    setUp: nodes,
    batch: () => workloads(150_000, (at) => ({ role: `r${at % 1_000}` })),
  },
  {
    name: "20,000 sibling roles, each with a quota",
    setUp: nodes,
    batch: () => [
      ...times(20_000, (at) => ({ type: "setQuota", role: `r${at}`, guarantee: { cpu: 0.2 } })),
      ...workloads(20_000, (at) => ({ role: `r${at}`, replicas: 5 })),
    ],
  },
  {
    name: "100,000 tasks on 5,000 reservations of one role",
    setUp: () => [...nodes(), ...reserveEverywhere({ cpu: 1, memory: 4_096 })],
    batch: () => workloads(10_000, () => ({ role: "r", replicas: 10 })),
  },
  {
    name: "10,000 workloads with no use for their role's 5,000 reservations",
    setUp: () => [...nodes(), ...reserveEverywhere({ memory: 4_096 }, 8_000)],
    batch: () => workloads(10_000, () => ({ role: "r", requests: { cpu: 1 } })),
  },
  {
    name: "10,000 workloads past the limit of a role with 5,000 reservations",
    setUp: () => [
      ...nodes(),
      ...reserveEverywhere({ cpu: 1, memory: 4_096 }),
      { type: "setQuota", role: "r", limit: { cpu: 5_000 } },
    ],
    batch: () => workloads(10_000, () => ({ role: "r", requests: { cpu: 2 } })),
  },
  {
    name: "256 reservations on each of 20 nodes, made and used",
    setUp: () => nodes(20),
    batch: () => [
      ...times(5_120, (at) => ({
        type: "reserve",
        node: `n${at % 20}`,
        role: `r${Math.floor(at / 20)}`,
        resources: SMALL,
      })),
      ...workloads(256, (at) => ({ role: `r${at}`, replicas: 20 })),
    ],
  },
  {
    name: "10 port-holding workloads with a replica for each of 5,000 nodes",
    setUp: () => [
      ...nodes(),
      ...workloads(1, () => ({ name: "uneven", replicas: 2_500, requests: { cpu: 32 } })),
    ],
    batch: () => workloads(10, (at) => ({ replicas: 5_000, ports: portOf(8_000 + at) })),
  },
  {
    name: "10,000 workloads that want one port, on 5,000 nodes",
    setUp: () => [
      ...nodes(),
      ...workloads(1, () => ({ name: "uneven", replicas: 2_500, requests: { cpu: 32 } })),
    ],
    batch: () => workloads(10_000, () => ({ ports: portOf(8_000) })),
  },
  {
    name: "20 everyNode workloads on 5,000 nodes",
    setUp: nodes,
    batch: () => workloads(20, (at) => ({ replicas: "everyNode", ports: portOf(8_000 + at) })),
  },
  {
    name: "100,000 tasks that request nothing, on one node",
    setUp: () => nodes(1),
    batch: () => workloads(1, () => ({ replicas: 100_000, requests: {} })),
  },
  {
    name: "100,000 tasks in 10 processes, shared across 5,000 nodes",
    setUp: nodes,
    batch: () => workloads(1_000, (at) => ({ replicas: 100, process: `p${at % 10}` })),
  },
  {
    name: "50,000 workloads recorded on one node, each in its own process",
    setUp: () => nodes(1),
    batch: () => workloads(50_000, (at) => ({ process: `p${at}`, node: "n0" })),
  },
  {
    name: "15,000 workloads recorded on one node, each with its own port",
    setUp: () => nodes(1),
    batch: () => workloads(15_000, (at) => ({ ports: portOf(2_000 + 2 * at), node: "n0" })),
  },
  {
    name: "50,000 finishTask commands",
    setUp: () => [...nodes(), ...workloads(1, () => ({ replicas: 100_000 }))],
    batch: () => finishInTurn(50_000),
  },
  {
    name: "50,000 finishTask commands, each ending the host of one shared process",
    setUp: () => [...nodes(1), ...workloads(1, () => ({ replicas: 100_000, process: "p" }))],
    batch: () => finishInTurn(50_000),
  },
  {
    name: "50,000 updateSettings commands on 5,000 nodes",
    setUp: nodes,
    batch: () =>
      times(50_000, (at) => ({
        type: "updateSettings",
        settings: { cpuPercentage: at % 2 ? 0.5 : 0.9 },
      })),
  },
  {
    name: "50,000 scaleWorkload commands on a workload of 100,000 tasks",
    setUp: () => [...nodes(), ...workloads(1, () => ({ replicas: 100_000 }))],
    batch: () =>
      times(50_000, (at) => ({
        type: "scaleWorkload",
        workload: "w0",
        replicas: 100_000 + (at % 2),
      })),
  },
];
