/** A small, sound set of files of each format, using as much of it as a few lines can. */
import { stringify } from "yaml";
import { CSV_KINDS } from "@/lib/model/imports";
import { csvTemplate } from "../csv/templates";
import * as k from "../kubernetes/testing/objects";
import * as sf from "../service-fabric/testing/files";

const json = (value: unknown) => JSON.stringify(value, null, 1);

export const CSV = Object.fromEntries(CSV_KINDS.map((kind) => [`${kind}.csv`, csvTemplate(kind)]));

export const CSV_WITH_RULES = {
  "nodes.csv": `Inventory
Host;vCPUs;RAM (GiB);ports;taints;labels;state;fault domain
n1;8;31,5;80, 9000-9100;gpu=yes:NoSchedule;rack=r1;up;fd:/a/1
n2;8;1.024;none;;rack=r2;cordoned;fd:/b/1
Total;16;1.055,5;;;;;
`,
  "workloads.csv": `name,role,replicas,cpu,memory limit,ports,constraint,tolerations,apart,partitions,node
api,web/shop,2,500m,1GiB,80,rack in (r1) || !(size > 3),gpu=yes:NoSchedule,nodes,2,
db,data,1,1,unlimited,,,gpu,,,n1
`,
};

export const DEMAND = `team,replicas,cpu,Memory (GiB),submitted at,started,finished
ci,2,500m,4,2031-05-30 17:00:00,2031-05-30 17:01:00,2031-05-30 18:00:00
web,1,1.5,0.25,2031-05-30 17:30:10,,2031-05-31 09:00:00
`;

const requirement = { key: "size", operator: "Gt", values: ["2"] };
const placed = {
  nodeSelector: { disk: "ssd" },
  tolerations: [{ key: "gpu", operator: "Equal", value: "yes", effect: "NoSchedule" }],
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [requirement] }],
      },
    },
  },
  initContainers: [k.sidecar("100m/64Mi"), k.init("2")],
  overhead: { cpu: "10m" },
  priorityClassName: "high",
};
const since = "2030-01-02T03:04:05Z";

const dump = k.list(
  k.node(
    "n1",
    { cpu: "8", memory: "32Gi", "nvidia.com/gpu": "2", "hugepages-2Mi": "1Gi" },
    {
      metadata: { labels: { disk: "ssd", size: "3", "topology.kubernetes.io/zone": "a" } },
      spec: { taints: [{ key: "gpu", value: "yes", effect: "NoSchedule" }] },
    },
  ),
  k.namespace("web", { team: "shop" }),
  k.pod("web/api-1", "n1", k.box("500m/200M", "1/1Gi"), {
    metadata: { ...k.ownedBy("ReplicaSet", "api", "abc"), creationTimestamp: since },
    spec: placed,
    status: { startTime: since },
  }),
  k.pod("web/log", "n1", k.box("", { "nvidia.com/gpu": "1" }), {
    metadata: {
      ...k.ownedBy("DaemonSet", "log"),
      ...{ deletionTimestamp: since, deletionGracePeriodSeconds: 30 },
    },
  }),
  k.pod("db/big", undefined, k.box("64"), { spec: { schedulingGates: [{ name: "wait" }] } }),
  k.quota("web/q", { cpu: "6", "limits.memory": "8G", "requests.storage": "1Ti" }, { cpu: "2" }),
  k.quota("web/high", { pods: "9" }, undefined, { scopes: ["PriorityClass"] }),
  k.limitRange("web/r", { default: { memory: "512Mi" }, maxLimitRequestRatio: { cpu: "4" } }),
  k.podSample("web/api-1", { app: "120000n/90Mi", sidecar: "1m/1Mi" }),
  k.nodeSample("n1", "1/2Gi"),
);

export const KUBERNETES_JSON = { "cluster.json": json(dump) };
export const KUBERNETES_YAML = {
  "cluster.yaml": stringify(dump, { indentSeq: false, aliasDuplicateObjects: false }),
};

export const MANIFEST = stringify(
  k.deployment("web/api", 2, k.box("500m/200M", "1/1Gi"), {
    podSpec: { ...placed, initContainers: [k.sidecar("100m/64Mi")] },
    spec: {
      strategy: { rollingUpdate: { maxSurge: "50%" } },
      volumeClaimTemplates: [{ spec: { resources: { requests: { storage: "10Gi" } } } }],
    },
  }),
);

const scalar = (name: string, value: number, more = {}) => ({
  ...{ name, type: "SCALAR", scalar: { value } },
  ...more,
});
const ports = (begin: number, end: number, more = {}) => ({
  ...{ name: "ports", type: "RANGES", ranges: { range: [{ begin, end }] } },
  ...more,
});
const forDb = {
  reservations: [
    { type: "STATIC", role: "data" },
    { type: "DYNAMIC", role: "data/db", principal: "ops", labels: { labels: [{ key: "k" }] } },
  ],
};
const inUse = [scalar("cpus", 1, { ...forDb, allocation_info: { role: "data/db" } })];
const statuses = [{ state: "TASK_RUNNING", timestamp: 1_900_000_000.5 }];

const agent = {
  ...{ id: "S0", hostname: "a1", pid: "slave(1)@a1:5051", attributes: { rack: "r1", size: 3 } },
  resources: { cpus: 4, mem: 4096, gpus: 1, ports: "[80-80, 31000-32000]" },
  used_resources: { cpus: 1.1, mem: 544, ports: "[80-80]" },
  reserved_resources: { "data/db": { cpus: 2, ports: "[80-80]" } },
};
const task = {
  ...{ id: "db.1", name: "db", slave_id: "S0", executor_id: "e", state: "TASK_RUNNING", statuses },
  resources: { cpus: 1, mem: 512, ports: "[80-80]" },
  limits: { cpus: "Infinity", mem: 1024 },
};
const executor = { executor_id: "e", slave_id: "S0", resources: { cpus: 0.1, mem: 32 } };
const quota = { guarantee: { cpus: 2 }, limit: { cpus: 3, mem: 2048 } };

export const MESOS = {
  "state.json": json({
    version: "1.11.0",
    slaves: [agent, { ...agent, id: "S1", hostname: "a2", active: false, used_resources: {} }],
    frameworks: [{ id: "F", name: "db", roles: ["data/db"], tasks: [task], executors: [executor] }],
  }),
  "roles.json": json({ roles: [{ name: "data", weight: 2.5, quota }] }),
};

export const MESOS_AGENTS = {
  "slaves.json": json({
    slaves: [
      agent,
      {
        ...{ ...agent, id: "S1", used_resources_full: inUse },
        reserved_resources_full: { "data/db": [scalar("cpus", 2, forDb), ports(80, 80, forDb)] },
      },
    ],
  }),
  "quota.json": json({ infos: [{ role: "data", guarantee: [scalar("mem", 1024)] }] }),
  "weights.json": json([{ role: "web", weight: 3 }]),
};

const [agent_id, framework_id] = [{ value: "S0" }, { value: "F" }];
const v1Agent = {
  agent_info: {
    ...{ id: agent_id, hostname: "a1", attributes: [{ name: "rack", text: { value: "r1" } }] },
    domain: { fault_domain: { region: { name: "eu" }, zone: { name: "a" } } },
  },
  total_resources: [scalar("cpus", 2), scalar("cpus", 2, forDb), scalar("mem", 512), ports(1, 99)],
  allocated_resources: inUse,
};
const v1Task = {
  ...{ name: "db", task_id: { value: "db.1" }, agent_id, framework_id, state: "TASK_RUNNING" },
  ...{ resources: [...inUse, ports(80, 80)], limits: { cpus: { value: 2 } }, statuses },
};

export const MESOS_V1 = {
  "get-state.json": json({
    get_state: {
      get_agents: { agents: [v1Agent] },
      get_frameworks: { frameworks: [{ framework_info: { id: framework_id, name: "db" } }] },
      get_tasks: { tasks: [v1Task] },
    },
  }),
};

const app = {
  ...{ id: "web", instances: 2, cpus: 0.5, mem: 256, resourceLimits: { cpus: "unlimited" } },
  ...{ acceptedResourceRoles: ["*", "shop"], requirePorts: true, portDefinitions: [{ port: 80 }] },
  constraints: [
    ["hostname", "UNIQUE"],
    ["rack", "LIKE", "r[1-3]|edge-.*"],
    ["rack", "MAX_PER", "2"],
  ],
  container: { volumes: [{ persistent: { size: 100 } }] },
};
const pod = {
  ...{ id: "../shop/cache", scaling: { instances: 1 } },
  containers: [{ name: "main", resources: { cpus: 1, mem: 64 }, endpoints: [{ hostPort: 81 }] }],
};

export const MARATHON = {
  "group.json": json({ id: "/shop", enforceRole: true, apps: [app], pods: [pod] }),
};

const cart = sf.stateful(
  'TargetReplicaSetSize="3" MinReplicaSetSize="2"',
  '<UniformInt64Partition PartitionCount="2" LowKey="0" HighKey="9"/>' +
    sf.metrics('Name="Rows" PrimaryDefaultLoad="5" SecondaryDefaultLoad="1"') +
    sf.constraint("HasSSD == true"),
);

export const FABRIC_APPLICATION = {
  "ApplicationManifest.xml": sf.application(
    [
      sf.defaults({ Cores: 3, Count: -1 }),
      sf.imported(
        sf.ofPackage('CpuCores="[Cores]" CpuCoresLimit="4"') +
          sf.ofCode("A", 'CpuShares="512" MemoryInMB="1024" MemorySwapInMB="64"') +
          sf.ofCode("B", 'CpuShares="256" MemoryInMB="512" MemoryInMBLimit="1024"'),
      ),
      sf.services(sf.stateless('InstanceCount="[Count]"'), cart),
    ].join("\n"),
  ),
  "ServiceManifest.xml": sf.serviceManifest(),
  "Cloud.xml": sf.parameterFile({ Cores: 1.5 }),
};

export const FABRIC_CLUSTER = {
  "ClusterManifest.xml": sf.clusterManifest(
    sf.nodeType("Main", { [sf.CORES]: 4, [sf.MEMORY]: 8192, Rows: 50 }, { HasSSD: "true" }),
    sf.nodeList(["n1", "Main", 'FaultDomain="fd:/a/1" UpgradeDomain="u1"'], ["n2", "Main"]),
    {
      PlacementAndLoadBalancing: { CpuPercentageNodeCapacity: 0.7 },
      NodeBufferPercentage: { Rows: 0.1 },
      MetricBalancingThresholds: { Rows: 2 },
    },
  ),
};

export const FABRIC_CONFIG = {
  "ClusterConfig.json": json({
    nodes: [{ nodeName: "n1", nodeTypeRef: "Main", faultDomain: "fd:/a", upgradeDomain: "u" }],
    properties: {
      nodeTypes: [{ name: "Main", capacities: { [sf.CORES]: "4", Rows: 50 } }],
      fabricSettings: [{ name: "GlobalMetricWeights", parameters: [{ name: "Rows", value: "2" }] }],
    },
  }),
};

export const BATCH = `reason: Launch week
commands:
  - type: putNode
    name: node-7
    capacity: &size { cpu: 16, memory: 64GiB }
    ports: [{ begin: 80, end: 90 }]
  - { type: setQuota, role: shop, limit: *size, expiresAt: "2099-01-01T00:00:00Z" }
  - { type: reserve, node: node-7, role: shop, resources: { cpu: 500m } }
  - type: putWorkload
    name: api
    role: shop
    replicas: 3
    requests: { cpu: 0.5 }
    constraint: rack != r9
`;
