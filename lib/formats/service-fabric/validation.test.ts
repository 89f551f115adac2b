import { expect, test } from "vitest";
import * as sf from "./testing/files";
import { read } from "./testing/read";

const { ofCode, ofPackage, stateful, stateless, metrics } = sf;

const withBody = (body: string, more = {}, options = {}) =>
  read({ "app.xml": sf.application(body), "svc.xml": sf.serviceManifest(), ...more }, options);

const uniform = (count, low, high) =>
  `<UniformInt64Partition PartitionCount="${count}" LowKey="${low}" HighKey="${high}"/>`;

test.each([
  [
    ofPackage('CpuCores="0.00009"'),
    'CpuCores is "0.00009", but must be 0, or a number of cores from 0.0001',
  ],
  [ofPackage('CpuCores="-1"'), 'CpuCores is "-1", but must be'],
  [ofPackage('CpuCores="0,5"'), "with a point for its decimals"],
  [ofPackage('CpuCores="500m"'), 'CpuCores is "500m", but must be'],
  [ofPackage('CpuCores="a[Cores]"'), 'CpuCores is "a[Cores]", but must be'],
  [ofPackage('CpuCores="[Cores]"'), 'CpuCores names the parameter "Cores", which is not declared'],
  [
    ofPackage('CpuCores="2" CpuCoresLimit="1"'),
    'CpuCoresLimit is "1", but a limit cannot be below its request',
  ],
  [ofPackage('MemoryInMB="3"'), 'MemoryInMB is "3", but must be 0, or a whole number of MB from 4'],
  [ofPackage('MemoryInMB="2147483648"'), 'MemoryInMB is "2147483648", but must be'],
  [
    ofPackage('MemoryInMB="64" MemoryInMBLimit="32"'),
    'MemoryInMBLimit is "32", but a limit cannot be below',
  ],
  [ofPackage('Cores="1"'), "Cores is not an attribute of <ServicePackageResourceGovernancePolicy>"],
  [ofPackage('CpuCores="1" CPUCores="2"'), "CpuCores is given twice"],
  [ofPackage("") + ofPackage(""), "A package has at most one"],
  [ofCode("A", 'MemoryInMB="1.5"'), 'MemoryInMB is "1.5", but must be'],
  [ofCode("A", 'MemoryInMB="1,024"'), 'MemoryInMB is "1,024", but must be'],
  [
    ofCode("A", 'MemoryInMB="64" MemoryInMBLimit="32"'),
    'MemoryInMBLimit is "32", but a limit cannot be below',
  ],
  [
    ofCode("A", 'MemoryInMB="64"') + ofCode("B", 'CpuShares="1"'),
    "MemoryInMB is not given, but all the code package policies",
  ],
  [
    ofPackage('MemoryInMBLimit="100"') +
      ofCode("A", 'MemoryInMB="64"') +
      ofCode("B", 'MemoryInMB="64"'),
    "MemoryInMBLimit comes to 100",
  ],
  [
    ofCode("C", ""),
    'CodePackageRef is "C", but must name a code package of the service manifest, which has A and B',
  ],
  [ofCode("A", "") + ofCode("a", ""), 'CodePackageRef "a" is repeated'],
  ["<ResourceGovernancePolicy/>", "<ResourceGovernancePolicy> needs a CodePackageRef"],
  ['<ResourceGovernancePolicies CpuCores="1"/>', "<ResourceGovernancePolicies> cannot be here"],
  [ofCode("A", 'CpuShares="1" CpuPercent="5"'), 'CpuPercent is "5", but a policy cannot have both'],
  [
    ofCode("A", 'MemorySwapInMB="-2"'),
    'MemorySwapInMB is "-2", but must be a whole number from -1',
  ],
  [
    ofCode("A", 'BlockIOWeight="9"'),
    'BlockIOWeight is "9", but must be 0, or a whole number from 10 to 1000',
  ],
  [ofCode("A", 'BlockIOWeight="1001"'), 'BlockIOWeight is "1001"'],
  ...[
    "CpuShares",
    "CpuPercent",
    "MemoryReservationInMB",
    "MaximumIOps",
    "MaximumIOBandwidth",
    "DiskQuotaInMB",
    "KernelMemoryInMB",
    "ShmSizeInMB",
  ].map((name) => [
    ofCode("A", `${name}="-1"`),
    `${name} is "-1", but must be a whole number from 0`,
  ]),
])("the policies %s are refused", async (policies, message) => {
  const { errors, commands } = await withBody(sf.imported(policies));
  expect(errors).toEqual([expect.stringContaining(message)]);
  expect([errors[0]?.slice(0, 11), commands]).toEqual(["app.xml:3: ", []]);
});

test.each([
  [
    stateless('InstanceCount="0"'),
    'InstanceCount is "0", but must be -1 for every node, or a whole number from 1',
  ],
  [stateless('InstanceCount="-2"'), 'InstanceCount is "-2"'],
  [stateless('InstanceCount=""'), 'InstanceCount is ""'],
  [
    stateless(
      'InstanceCount="-1"',
      "<ServiceCorrelations><ServiceCorrelation/></ServiceCorrelations>",
    ),
    "cannot have service correlations",
  ],
  [stateful('TargetReplicaSetSize="0"'), 'TargetReplicaSetSize is "0"'],
  [stateful('MinReplicaSetSize="0"'), 'MinReplicaSetSize is "0"'],
  [
    stateful('MinReplicaSetSize="2"'),
    'MinReplicaSetSize is "2", but cannot be above TargetReplicaSetSize, which is 1',
  ],
  [stateful("", uniform(0, 0, 9)), 'PartitionCount is "0"'],
  [
    stateful("", uniform(3, "9223372036854775806", "9223372036854775807")),
    "the number of keys, which is 2",
  ],
  [stateful("", uniform(1, 5, 4)), 'HighKey is "4", but cannot be below LowKey'],
  [stateful("", uniform(1, 0, "9223372036854775808")), "a whole number of 64 bits"],
  [stateful("", "<NamedPartition/>"), "<NamedPartition> needs a <Partition>"],
  [stateful("", "<SingletonPartition/><SingletonPartition/>"), "one partition scheme"],
  [
    stateless("", sf.constraint("a = b")),
    'PlacementConstraints is "a = b". At character 3: write "=="',
  ],
  [stateless("", metrics(`Name="${sf.CORES}"`)), "kept for the built-in metrics"],
  [stateless("", metrics('Name="R" DefaultLoad="1.5"')), 'DefaultLoad is "1.5"'],
  [stateless("", metrics('Name="a b"', 'Name="a_b"')), "would both be the resource a_b"],
  [
    stateless("", "", { outer: 'ServicePackageActivationMode="Alone"' }),
    "must be SharedProcess or ExclusiveProcess",
  ],
  [stateless("", "", { name: "a".repeat(254) }), "past the limit of 253 characters"],
  [stateless("", metrics(...Array(65).fill('Name="R"'))), "past the limit of 64 metrics"],
  [stateless() + stateless(), 'The service Name "Web" is repeated'],
  [stateless().replace("WebType", "Other"), "no imported service manifest declares that type"],
  [stateless().replace("WebType", "CartType"), "that is not a stateless type"],
  ['<Service Name="Web"/>', "needs one <StatelessService> or <StatefulService>"],
])("the service %s is refused", async (service, message) => {
  const { errors } = await withBody(`${sf.imported()}\n${sf.services(service)}`);
  expect(errors).toEqual([expect.stringContaining(message)]);
  expect(errors[0]).toMatch(/^app.xml:4: /);
});

test("the edges of each range pass, and 0 means not set", async () => {
  const { errors, workloads } = await withBody(
    sf.imported(
      ofPackage('CpuCores="0.0001" CpuCoresLimit="0" MemoryInMB="4"') +
        ofCode(
          "a",
          'MemoryInMB="0" MemorySwapInMB="-1" BlockIOWeight="10" CpuShares="0" CpuPercent="200"',
        ) +
        ofCode("B", 'BlockIOWeight="1000" ShmSizeInMB="0"'),
    ),
  );
  expect(errors).toEqual([]);
  expect(workloads[0]).toMatchObject({ requests: { cpu: 0.0001, memory: 4 } });
  expect(workloads[0].containers.map(({ name, settings }) => [name, settings])).toEqual([
    ["A", { memorySwap: -1, blockIoWeight: 10, cpuPercent: 200 }],
    ["B", { blockIoWeight: 1000 }],
  ]);
});

test("all errors come at once, each on its attribute's own line and with its parameter's place", async () => {
  const policy = ofPackage('\nCpuCores="[cores]"\nMemoryInMB="2"');
  const { errors } = await withBody(
    `${sf.defaults({ Cores: 1 })}${sf.imported(policy)}\n${sf.services(stateless('InstanceCount="0"'))}`,
    { "Cloud.xml": sf.parameterFile({ CORES: "x", Other: 1, cores: 2 }) },
  );
  expect(errors.map((error) => error.split(", but")[0])).toEqual([
    'Cloud.xml:2: The parameter Name "Other" is not declared in the application manifest.',
    'Cloud.xml:2: The parameter Name "cores" is repeated: it is also on line 2.',
    'app.xml:4: CpuCores is "x" (the parameter Cores, from Cloud.xml, line 2)',
    'app.xml:5: MemoryInMB is "2"',
    'app.xml:6: InstanceCount is "0"',
  ]);
});

test("a parameter is filled in once, and one that is empty leaves its attribute unset", async () => {
  const body = (values) => sf.defaults(values) + sf.imported(ofPackage('CpuCores="[A]"'));
  expect((await withBody(body({ A: "[B]", B: 1 }))).errors[0]).toContain('CpuCores is "[B]"');
  const empty = await withBody(body({ A: "" }));
  expect([empty.workloads[0].requests, empty.warnings]).toEqual([
    {},
    [expect.stringContaining("read as not set")],
  ]);
  expect((await withBody(body({ A: 1 }), {}, { parameters: { a: 2, A: 3, Z: 1 } })).errors).toEqual(
    [
      'app.xml: The option parameters names "A" twice.',
      'app.xml: The option parameters names "Z", which the manifest does not declare.',
    ],
  );
});

test("code packages with more memory than their package draw a warning", async () => {
  const policies =
    ofPackage('MemoryInMB="100"') + ofCode("A", 'MemoryInMB="64"') + ofCode("B", 'MemoryInMB="64"');
  const { warnings, errors } = await withBody(sf.imported(policies));
  expect([errors, warnings]).toEqual([[], [expect.stringContaining("adds up to 128")]]);
});

const plb = (values) =>
  sf.clusterManifest(undefined, undefined, { PlacementAndLoadBalancing: values });

test.each([
  [
    "2: ",
    sf.clusterManifest(sf.nodeType("Main", { R: -1 })),
    'R is "-1", but must be a whole number',
  ],
  [
    "2: ",
    sf.clusterManifest(sf.nodeType("Main", { "servicefabric:/_cpucores": 1 })),
    "in which case counts",
  ],
  ["2: ", sf.clusterManifest(sf.nodeType("Main") + sf.nodeType("Main")), '"Main" is repeated'],
  [
    "3: ",
    sf.clusterManifest(undefined, sf.nodeList(["n1", "Other"])),
    "must name one of the node types: Main",
  ],
  [
    "3: ",
    sf.clusterManifest(undefined, sf.nodeList(["n1", "Main"], ["n1", "Main"])),
    '"n1" is repeated',
  ],
  [
    "3: ",
    sf.clusterManifest(
      undefined,
      '<PaaS><Roles><Role NodeTypeRef="Main" RoleNodeCount="2000000000"/></Roles></PaaS>',
    ),
    "past the limit of 50,000 nodes",
  ],
  ["4: ", plb({ CpuPercentageNodeCapacity: 80 }), "such as 0.8 for 80%"],
  ["4: ", plb({ PreventTransientOvercommit: "yes" }), "must be true or false"],
  [
    "4: ",
    sf.clusterManifest(undefined, undefined, {
      NodeBufferPercentage: { R: 0.1 },
      NodeOverbookingPercentage: { R: 0.1 },
    }),
    "never both",
  ],
  ["3: ", '{"nodes": [],\n"nodeTypes": [\n{"name" "a"}]}', "not valid JSON: colon expected"],
  [
    "2: ",
    '{"nodes": [\n{"nodeTypeRef": "a"}], "nodeTypes": [{"name": "a"}]}',
    "This entry needs a NodeName",
  ],
])("a cluster file is refused on line %s%#", async (line, text, message) => {
  const { errors } = await read({ c: text });
  expect(errors).toEqual([expect.stringContaining(message)]);
  expect(errors[0]).toMatch(new RegExp(`^c:${line}`));
});
