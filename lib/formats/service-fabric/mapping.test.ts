import { expect, test } from "vitest";
import * as sf from "./testing/files";
import { read } from "./testing/read";

const { constraint, metrics, stateful, stateless } = sf;

const withServices = (each: string[], manifest = sf.serviceManifest()) =>
  read({ app: sf.application(sf.imported() + sf.services(...each)), manifest }, { role: "shop" });

test("services become workloads, with their partitions, primaries and processes", async () => {
  const loads = metrics(
    'Name="Rows" PrimaryDefaultLoad="9" SecondaryDefaultLoad="2"',
    'Name="Idle"',
    'Name="Reads" SecondaryDefaultLoad="1"',
  );
  const { workloads, settings } = await withServices([
    stateless('InstanceCount="-1"'),
    stateless(
      'InstanceCount="2"',
      '<NamedPartition><Partition Name="a"/><Partition Name="b"/></NamedPartition>',
      {
        name: "Own",
        outer: 'ServicePackageActivationMode="ExclusiveProcess"',
      },
    ),
    stateful(
      'TargetReplicaSetSize="3"',
      `<UniformInt64Partition PartitionCount="4" LowKey="-9223372036854775808" HighKey="9223372036854775807"/>${loads}`,
    ),
  ]);
  const shared = { role: "shop", apart: "domains", process: "Shop/WebPkg" };
  expect(workloads).toMatchObject([
    { ...shared, name: "Shop/Web", replicas: "everyNode", primaryRequests: undefined },
    { ...shared, name: "Shop/Own", replicas: 4, partitions: 2, process: undefined },
    { ...shared, name: "Shop/Cart", replicas: 12, partitions: 4 },
  ]);
  expect([workloads[2].requests, workloads[2].primaryRequests]).toEqual([
    { Rows: 2, Reads: 1 },
    { Rows: 9, Reads: 0 },
  ]);
  expect(settings).toEqual({ loadMetrics: ["Rows", "Idle", "Reads"] });
});

test("a partition of one replica has only its primary's load", async () => {
  const { workloads } = await withServices([
    stateful("", metrics('Name="R" PrimaryDefaultLoad="9" SecondaryDefaultLoad="2"')),
  ]);
  expect([workloads[0].requests, workloads[0].primaryRequests]).toEqual([{ R: 9 }, {}]);
});

test("a service's metrics and constraint replace those of its type", async () => {
  const ofType = metrics('Name="A" DefaultLoad="1"') + constraint("a == 1");
  const own = metrics('Name="B" DefaultLoad="2"') + constraint("b == 2");
  const { workloads } = await withServices(
    [stateless(), stateless("", own, { name: "Own" })],
    sf.serviceManifest(["A"], { ofType }),
  );
  expect(workloads.map((one) => [one.requests, one.constraint])).toEqual([
    [{ A: 1 }, "a == 1"],
    [{ B: 2 }, "b == 2"],
  ]);
});

test("a metric whose name is not a custom resource's gets one, and never stands for CPU or memory", async () => {
  const names = ["Queue length", "Memory", "cpu", "95th", "Größe", "constructor"];
  const { workloads, notes } = await withServices([
    stateless("", metrics(...names.map((name) => `Name="${name}" DefaultLoad="1"`))),
  ]);
  expect(Object.keys(workloads[0].requests)).toEqual([
    "Queue_length",
    "metric:Memory",
    "metric:cpu",
    "metric:95th",
    "Gruf6udfe",
    "metric:constructor",
  ]);
  expect(notes.filter((note) => note.includes("is the resource"))).toHaveLength(names.length);
});

test("what is not modelled is listed", async () => {
  const body = `${metrics('Name="R" Weight="Low"')}<ServiceCorrelations><ServiceCorrelation/></ServiceCorrelations><ServiceScalingPolicies><ScalingPolicy/></ServiceScalingPolicies>`;
  const manifest = sf
    .serviceManifest()
    .replace(
      "</ServiceManifest>",
      '<Resources><Endpoints><Endpoint Port="8080"/></Endpoints></Resources>$&',
    );
  const { warnings, notes } = await withServices(
    [
      stateful('DefaultMoveCost="High" AuxiliaryReplicaCount="1"', body),
      '<ServiceGroup Name="G"/>',
    ],
    manifest,
  );
  expect(warnings).toEqual([
    'app:3: "Cart" is placed without what is not modelled: DefaultMoveCost, AuxiliaryReplicaCount, <ServiceCorrelations>, <ServiceScalingPolicies> and the Weight of its metrics.',
    'app:3: The element "ServiceGroup" is not modelled, and is left out.',
  ]);
  expect(notes).toContainEqual(expect.stringContaining("a clash on 8080 is not found"));
});

test("with no service manifests a package is found by name, and never guessed where that matters", async () => {
  const governed = sf.ofPackage('CpuCores="1"');
  const app = (policies, second) =>
    read({
      app: sf.application(
        sf.imported("", "Other") + sf.imported(policies, second) + sf.services(stateless()),
      ),
    });
  expect((await app(governed, "WebPkg")).workloads).toMatchObject([
    { process: "Shop/WebPkg", requests: { cpu: 1 } },
  ]);
  expect((await app(governed, "Front")).errors).toEqual([
    expect.stringContaining("Add those of Front"),
  ]);
  expect((await app("", "Front")).workloads).toMatchObject([{ process: undefined }]);
});

test("of several parameter files one is picked, and single values win over it", async () => {
  const files = {
    app: sf.application(
      sf.defaults({ Count: 1, Password: "hunter2" }) +
        sf.imported() +
        sf.services(stateless('InstanceCount="[Count]"')),
    ),
    "p/Cloud.xml": sf.parameterFile({ Count: 5, Password: "hunter3" }),
    "p/Local.xml": sf.parameterFile({ Count: 2 }),
  };
  const asked = await read(files);
  expect(asked.errors).toEqual([
    expect.stringContaining('one of Cloud.xml and Local.xml, or to "none"'),
  ]);
  expect(asked.reading.parameterFiles).toEqual(["p/Cloud.xml", "p/Local.xml"]);
  const replicas = async (options) => (await read(files, options)).workloads[0]?.replicas;
  for (const parameterFile of ["p/Cloud.xml", "Cloud.xml", "cloud"])
    expect(await replicas({ parameterFile })).toBe(5);
  expect(await replicas({ parameterFile: "none" })).toBe(1);
  expect(await replicas({ parameterFile: "oud.xml" })).toBeUndefined();
  const overridden = await read(files, { parameterFile: "Cloud", parameters: { count: 7 } });
  expect(overridden.reading.parameters).toEqual([{ name: "Count", value: "7", source: "option" }]);
  expect(JSON.stringify(overridden)).not.toContain("hunter");
});

const SETTINGS = {
  PlacementAndLoadBalancing: {
    CpuPercentageNodeCapacity: "0.5",
    MemoryPercentageNodeCapacity: "0.7",
    AutoDetectAvailableResources: "False",
    PreventTransientOvercommit: "true",
    AllowConstraintCheckFixesDuringApplicationUpgrade: "false",
    EnforceUserServiceMetricCapacities: "TRUE",
    QuorumBasedReplicaDistributionPerFaultDomains: "true",
    QuorumBasedLogicAutoSwitch: "false",
    UseMoveCostReports: "true",
  },
  MetricBalancingThresholds: { [sf.CORES]: "3" },
  MetricActivityThresholds: { [sf.MEMORY]: "1536" },
  GlobalMetricWeights: { Rows: "0.3" },
  DefragmentationMetrics: { Rows: "true" },
  NodeBufferPercentage: { [sf.CORES]: "0.2" },
  NodeOverbookingPercentage: { Rows: "-1.0" },
  DefragmentationMetricsPercentOrNumberOfEmptyNodesTriggeringThreshold: { Rows: "2" },
  Security: { ClusterCertThumbprints: "secret" },
};

const CONFIG = `// Written by hand\n${JSON.stringify({
  Nodes: [
    {
      NodeName: "n1",
      nodeTypeRef: "Main",
      iPAddress: "host.invalid",
      FaultDomain: "fd:/a",
      upgradeDomain: "u",
    },
  ],
  properties: {
    nodeTypes: [
      {
        Name: "Main",
        capacities: { "ServiceFabric:/_CpuCores": "4", Rows: 50 },
        PlacementProperties: { HasSSD: true },
      },
    ],
    fabricSettings: Object.entries(SETTINGS).map(([name, values]) => ({
      name,
      Parameters: Object.entries(values).map(([Name, value]) => ({ Name, value })),
    })),
  },
})}`;

const MANIFEST = sf.clusterManifest(
  sf.nodeType("Main", { [sf.CORES]: 4, Rows: 50 }, { HasSSD: true }),
  sf.nodeList(["n1", "Main", 'FaultDomain="fd:/a" UpgradeDomain="u"']),
  SETTINGS,
);

test.each([
  ["linux", MANIFEST],
  ["windows", CONFIG],
])("a cluster file of %s nodes gives its types, nodes and settings", async (os, file) => {
  const result = await read({ file }, { machine: { cpu: 2, memory: "8GiB" } });
  expect(result.settings).toEqual({
    cpuPercentage: 0.5,
    memoryPercentage: 0.7,
    detectCapacity: false,
    preventTransientOvercommit: true,
    allowRepairsDuringUpgrade: false,
    enforceCapacities: true,
    autoRebalance: true,
    faultDomainRule: "quorumSafe",
    upgradeDomainRule: "maxDifference",
    loadMetrics: ["memory", "Rows"],
    metrics: {
      cpu: { balancingThreshold: 3, buffer: 0.2 },
      memory: { activityThreshold: 1536 },
      Rows: { weight: 0.3, defragment: true, overbooking: -1 },
    },
  });
  expect(result.inputs.slice(1)).toMatchObject([
    {
      type: "putNodeType",
      name: "Main",
      capacity: { cpu: 4, Rows: 50 },
      labels: { HasSSD: "true" },
    },
    { type: "putNode", name: "n1", nodeType: "Main", os, faultDomain: "fd:/a", upgradeDomain: "u" },
  ]);
  expect(result.inputs[2].machine).toEqual({ memory: 8192 });
  expect(result.warnings).toEqual([
    expect.stringContaining("not modelled: UseMoveCostReports"),
    expect.stringContaining("EmptyNodesTriggeringThreshold"),
    expect.stringContaining("unlimited memory. AutoDetectAvailableResources is off"),
  ]);
  expect(JSON.stringify(result)).not.toMatch(/secret|host\.invalid/);
});

test("an Azure role gives as many nodes as it counts", async () => {
  const roles =
    '<PaaS><Roles><Role RoleName="web" NodeTypeRef="Main" RoleNodeCount="2"/></Roles></PaaS>';
  const { inputs } = await read({ file: sf.clusterManifest(undefined, roles) });
  expect(inputs.slice(2)).toMatchObject([{ name: "_web_0", nodeType: "Main" }, { name: "_web_1" }]);
});
