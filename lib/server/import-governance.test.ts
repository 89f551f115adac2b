/** The worked examples of Service Fabric's page on resource governance, and its rules, from XML to the API's lists. */
import { expect, test } from "vitest";
import * as sf from "@/lib/formats/service-fabric/testing/files";
import { fabricService } from "./testing/fabric";

const { ofCode, ofPackage } = sf;

/** As the page has them: no services, no service manifest, and `xsi` under the wrong name. */
const example = (policies: string, parameters = "") =>
  sf
    .application(parameters + sf.imported(policies, "ServicePackageA"), "TestAppTC1")
    .replace(
      sf.XMLNS,
      `xsi:schemaLocation='a b' $& xmlns:xsi='https://www.w3.org/2001/XMLSchema-instance'`,
    );

const nodeOf = (cpu: number, memory: number) =>
  sf.clusterManifest(sf.nodeType("Main", { [sf.CORES]: cpu, [sf.MEMORY]: memory }));

async function loaded(files: sf.Files) {
  const { workloads, ...result } = await (await fabricService()).load(files);
  const [workload] = workloads;
  return { ...result, workload, caps: workload.containers.map(({ limits }) => limits) };
}

const shares = (one: string, two: string) =>
  ofCode("CodeA1", `CpuShares="512" ${one}`) + ofCode("CodeA2", `CpuShares="256" ${two}`);

const THIRDS = [
  { cpu: 0.666667, memory: 1024 },
  { cpu: 0.333333, memory: 1024 },
];

test("RequestsOnly: a core in thirds, and memory that adds up", async () => {
  const app = example(ofPackage('CpuCores="1"') + shares('MemoryInMB="1024"', 'MemoryInMB="1024"'));
  const { workload, caps, said } = await loaded({ app, cluster: nodeOf(1, 2048) });
  const both = { cpu: 1, memory: 2048 };
  expect(workload).toMatchObject({
    name: "TestAppTC1/ServicePackageA",
    running: 1,
    requests: both,
    limits: both,
  });
  expect(caps).toEqual(THIRDS);
  expect(said).toContain("each package gets one replica");
  expect(said).toContain("those that its policies name: CodeA1 and CodeA2");
  expect((await loaded({ app, cluster: nodeOf(1, 2047) })).workload.pending).toBe(1);
});

test("LimitsOnly: the same limits, and a place on a node with no room", async () => {
  const app = example(
    ofPackage('CpuCoresLimit="1"') + shares('MemoryInMBLimit="1024"', 'MemoryInMBLimit="1024"'),
  );
  const { workload, caps } = await loaded({ app, cluster: nodeOf(0, 0) });
  expect(workload).toMatchObject({
    running: 1,
    requests: { cpu: 0, memory: 0 },
    limits: { cpu: 1, memory: 2048 },
  });
  expect(caps).toEqual(THIRDS);
});

test("RequestsAndLimits", async () => {
  const code = shares(
    'MemoryInMB="1024" MemoryInMBLimit="3072"',
    'MemoryInMB="2048" MemoryInMBLimit="4096"',
  );
  const { workload, caps } = await loaded({
    app: example(ofPackage('CpuCores="1" CpuCoresLimit="2"') + code),
  });
  expect(workload).toMatchObject({
    requests: { cpu: 1, memory: 3072 },
    limits: { cpu: 2, memory: 7168 },
  });
  expect(caps).toEqual([
    { cpu: 1.333333, memory: 3072 },
    { cpu: 0.666667, memory: 4096 },
  ]);
});

test("parameters: the defaults, then a file that says DefaultValue, update one workload", async () => {
  const values = { CpuCores: 4, CpuSharesA: 512, CpuSharesB: 512, MemoryA: 2048, MemoryB: 2048 };
  const app = example(
    ofPackage('CpuCores="[CpuCores]"') +
      ofCode("CodeA1", 'CpuShares="[CpuSharesA]" MemoryInMB="[MemoryA]"') +
      ofCode("CodeA2", 'CpuShares="[CpuSharesB]" MemoryInMB="[MemoryB]"'),
    sf.defaults(values),
  );
  const local = sf.parameterFile(
    { ...values, CpuCores: 2, MemoryA: 1024, MemoryB: 1024 },
    "TestApplication1",
    "DefaultValue",
  );
  const sized = (cpu: number, memory: number) => [
    {
      requests: { cpu: 2 * cpu, memory: 2 * memory },
      containers: Array(2).fill({ limits: { cpu, memory } }),
    },
  ];
  const { load } = await fabricService();
  expect((await load({ app })).workloads).toMatchObject(sized(2, 2048));
  const second = await load({ local, app });
  expect(second.workloads).toMatchObject(sized(1, 1024));
  expect(second.said).toContain("warning: DefaultValue is read as Value");
});

test("container settings are kept and take no room, and MaximumIOPS is understood", async () => {
  const policy = ofCode(
    "Code",
    'CpuPercent="5" MemorySwapInMB="4084" MemoryReservationInMB="1024" MaximumIOPS="20"',
  );
  const { workload, said } = await loaded({ app: example(policy) });
  expect([workload.requests, workload.written.containers[0].settings]).toEqual([
    {},
    { cpuPercent: 5, memorySwap: 4084, memoryReservation: 1024, maximumIops: 20 },
  ]);
  expect(said).toContain("warning: MaximumIOPS is read as MaximumIOps");
});

const withCode = (policies: string, code: string[]) =>
  loaded({ app: sf.application(sf.imported(policies)), manifest: sf.serviceManifest(code) });

test("one code package with no shares makes the split equal", async () => {
  const { caps } = await withCode(ofPackage('CpuCores="3"') + shares("", ""), [
    "CodeA1",
    "CodeA2",
    "C",
  ]);
  expect(caps).toEqual(Array(3).fill({ cpu: 1 }));
});

test.each([
  ['MemoryInMB="4096"', 'MemoryInMB="1024"', 'MemoryInMB="1024"', 4096, 4096, [1024, 1024]],
  ["", 'MemoryInMB="1024"', null, 0, undefined, [1024, undefined]],
  ["", 'MemoryInMBLimit="1024"', "", 0, undefined, [1024, undefined]],
  ['MemoryInMB="512"', 'MemoryInMBLimit="1024"', 'MemoryInMBLimit="1024"', 512, 2048, [1024, 1024]],
  ['MemoryInMBLimit="4096"', 'MemoryInMB="64"', 'MemoryInMB="64"', 128, 4096, [64, 64]],
  ['MemoryInMBLimit="4096"', 'MemoryInMB="64"', null, 0, 4096, [64, undefined]],
  ["", 'MemoryInMB="64" MemoryInMBLimit="100"', 'MemoryInMB="64"', 128, 164, [100, 64]],
])(
  "memory of a package [%s] with code packages [%s] and [%s]",
  async (own, a, b, request, limit, each) => {
    const policies = ofPackage(own) + ofCode("A", a) + (b === null ? "" : ofCode("B", b));
    const { workload, caps, serviceFabric } = await withCode(policies, ["A", "B"]);
    expect([workload.requests.memory, workload.limits.memory]).toEqual([request, limit]);
    expect(caps.map(({ memory }) => memory)).toEqual(each);
    const { memory } = serviceFabric.application.packages[0];
    expect([memory.request, memory.limit]).toEqual([request, limit]);
  },
);
