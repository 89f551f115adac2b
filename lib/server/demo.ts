/** The cluster that a new database starts with: ordinary commands, chosen so that each page has a story. */
import type { CommandInput } from "@/lib/model/commands";
import { lastSegment } from "@/lib/model/role-path";

export const DEMO = { id: "demo", name: "Demo" };

const DAY = 86_400_000;
const ZONES = ["a", "b", "c"];

/** The agent of the examples in the DC/OS documentation, so that they can be run as printed. */
const DOCUMENTED_AGENT = "312dc1dc-9b39-474f-8295-87fc43872e7c-S0";

/** Each has a Marathon of its own, under the root Marathon. */
const ENVIRONMENTS = [
  { role: "apps/development", cpu: 8, replicas: 2 },
  { role: "apps/testing", cpu: 6, replicas: 3 },
  { role: "apps/staging", cpu: 12, replicas: 4 },
];

type NodeFields = Omit<Extract<CommandInput, { type: "putNode" }>, "type" | "name">;
type WorkloadFields = Omit<
  Extract<CommandInput, { type: "putWorkload" }>,
  "type" | "name" | "role"
>;

function node(pool: string, zone: string, number: number, fields: NodeFields = {}): CommandInput {
  return {
    type: "putNode",
    name: `${pool}-${zone}${number}`,
    labels: { pool, zone: `zone-${zone}` },
    nodeType: pool,
    faultDomain: `zone-${zone}`,
    upgradeDomain: `ud-${number}`,
    ...fields,
  };
}

function workload(name: string, role: string, fields: WorkloadFields): CommandInput {
  return { type: "putWorkload", name, role, ...fields };
}

const NODE_TYPES = {
  general: { machine: { cpu: 40, memory: "160GiB" } },
  highmem: { machine: { cpu: 40, memory: "320GiB" } },
  gpu: { machine: { cpu: 40, memory: "240GiB", gpu: 4 } },
  broker: { capacity: { cpu: 16, memory: "64GiB" } },
  public: { capacity: { cpu: 8, memory: "16GiB" } },
  // Too small for the Spark executors that fill the others, so it keeps room to reserve.
  utility: { capacity: { cpu: 6, memory: "3GiB" } },
};

function nodes(): CommandInput[] {
  return [
    ...Object.entries(NODE_TYPES).map(([name, size]): CommandInput => ({
      type: "putNodeType",
      name,
      ...size,
    })),
    ...ZONES.flatMap((zone) => [
      ...[1, 2, 3, 4].map((number) => node("general", zone, number)),
      ...["highmem", "gpu", "broker"].map((pool) => node(pool, zone, 1)),
    ]),
    node("public", "a", 1, { ports: [{ begin: 80, end: 32_000 }] }),
    node("utility", "b", 1, { agentId: DOCUMENTED_AGENT }),
    node("general", "c", 5),
    { type: "setNodeState", node: "general-c5", state: "cordoned" },
  ];
}

function policy(now: number): CommandInput[] {
  return [
    { type: "setWeight", role: "analytics/low", weight: 1 },
    { type: "setWeight", role: "analytics/medium", weight: 2 },
    { type: "setWeight", role: "analytics/high", weight: 3 },
    { type: "setQuota", role: "analytics", limit: { cpu: 288, memory: "1536GiB" } },
    {
      type: "setQuota",
      role: "ci/jenkins",
      guarantee: { cpu: 24, memory: "48GiB" },
      limit: { cpu: 40, memory: "128GiB" },
    },
    {
      type: "setQuota",
      role: "shop",
      guarantee: { cpu: 120, memory: "320GiB" },
      limit: { cpu: 160, memory: "512GiB" },
    },
    ...ENVIRONMENTS.map(({ role, cpu }): CommandInput => ({
      type: "setQuota",
      role,
      limit: { cpu, memory: `${4 * cpu}GiB` },
    })),
    { type: "setQuota", role: "ml/serving", guarantee: { cpu: 16, memory: "64GiB", gpu: 4 } },
    ...ZONES.map((zone): CommandInput => ({
      type: "reserve",
      node: `broker-${zone}1`,
      role: "kafka",
      resources: { cpu: 12, memory: "48GiB" },
      ports: [{ begin: 9092, end: 9094 }],
      principal: "kafka-operator",
      note: "One broker for each zone",
    })),
    {
      type: "reserve",
      node: "public-a1",
      role: "slave_public",
      kind: "static",
      resources: { cpu: 8, memory: "16GiB" },
      ports: [{ begin: 80, end: 32_000 }],
      note: "The public agent",
    },
    {
      type: "reserve",
      node: "highmem-c1",
      role: "shop/search",
      resources: { cpu: 8, memory: "96GiB" },
      principal: "search-team",
      note: "Room for the next reindex",
      expiresAt: new Date(now + 14 * DAY).toISOString(),
    },
  ];
}

function marathon(name: string, role: string): CommandInput {
  // Too large for the documented agent, which so keeps its room.
  return workload(name, role, {
    requests: { cpu: 1, memory: "4GiB" },
    scheduler: "marathon",
    hostsScheduler: name,
  });
}

function environments(): CommandInput[] {
  return ENVIRONMENTS.flatMap(({ role, replicas }) => {
    const scheduler = `marathon-${lastSegment(role)}`;
    const requests = { cpu: 1, memory: "4GiB" };
    return [
      marathon(scheduler, "platform"),
      workload(`storefront-${lastSegment(role)}`, role, { replicas, requests, scheduler }),
    ];
  });
}

function workloads(): CommandInput[] {
  const executors = (tier: string, replicas: number): CommandInput =>
    workload(`spark-${tier}`, `analytics/${tier}`, {
      replicas,
      requests: { cpu: 4, memory: "16GiB" },
    });
  return [
    workload("edge-proxy", "slave_public", {
      scheduler: "marathon",
      requests: { cpu: 4, memory: "4GiB" },
      ports: [80, 443].map((port) => ({ begin: port, end: port })),
    }),
    workload("kafka-broker", "kafka", {
      replicas: 3,
      constraint: "NodeType == broker",
      apart: "domains",
      requests: { cpu: 8, memory: "32GiB" },
      ports: [{ begin: 9092, end: 9092 }],
    }),
    workload("storefront", "shop/web", {
      replicas: 12,
      requests: { cpu: 3 },
      limits: { cpu: 4.5 },
      containers: [
        { name: "app", cpuShares: 512, requests: { memory: "6GiB" }, limits: { memory: "8GiB" } },
        { name: "proxy", cpuShares: 256, requests: { memory: "1GiB" } },
      ],
    }),
    workload("checkout-api", "shop/api", {
      replicas: 9,
      requests: { cpu: 4, memory: "8GiB" },
      limits: { cpu: 5 },
    }),
    marathon("marathon-jenkins", "platform"),
    workload("jenkins-controller", "ci/jenkins", {
      requests: { cpu: 2, memory: "8GiB" },
      scheduler: "marathon-jenkins",
    }),
    workload("jenkins-agent", "ci/jenkins", {
      replicas: 14,
      requests: { cpu: 4, memory: "8GiB" },
      scheduler: "marathon-jenkins",
    }),
    ...environments(),
    workload("ranker", "ml/serving", {
      replicas: 2,
      requests: { cpu: 4, memory: "16GiB", gpu: 1 },
    }),
    workload("finetune", "ml/training", {
      replicas: 5,
      requests: { cpu: 8, memory: "48GiB", gpu: 2 },
    }),
    workload("pretrain", "ml/training", { requests: { cpu: 24, memory: "160GiB", gpu: 8 } }),
    executors("low", 20),
    executors("medium", 30),
    executors("high", 40),
    workload("thumbnailer", "shop/web", {
      replicas: 3,
      limits: { cpu: 6, memory: "8GiB" },
      node: "general-b2",
    }),
    workload("legacy-cron", "*", { replicas: 2, node: "general-a3" }),
  ];
}

export function demoCommands(now: number): CommandInput[] {
  return [...nodes(), ...policy(now), ...workloads()];
}
