/** Applications and clusters from public repositories, against the answers kept beside them. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { zipOf } from "@/lib/formats/service-fabric/testing/files";
import { fabricService } from "./testing/fabric";

const folder = join(process.env.APPORTION_CORPUS ?? "../shared/data", "service-fabric");
const expected = JSON.parse(readFileSync(join(folder, "expected.json"), "utf8"));

function filesOf(application: string, wanted = (_: string) => true) {
  const root = join(folder, "applications", application);
  const paths = readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(root, join(entry.parentPath, entry.name)));
  return Object.fromEntries(
    paths.filter(wanted).map((path) => [path, readFileSync(join(root, path))]),
  );
}

const load = async (files, options = {}) => (await fabricService()).load(files, options);

/** Each kind of error in the answers, and the words that report it. */
const ERRORS: [RegExp, string][] = [
  [/.*second policy for code package (\w+)/, 'CodePackageRef "$1" is repeated'],
  [/.*names code package (\w+), which.*/, 'CodePackageRef is "$1", but must name a code package'],
  [
    /.*memory limit (\d+) is below request (\d+)/,
    'MemoryInMBLimit is "$1".*below its request, and MemoryInMB is $2',
  ],
  [/parameter (\S+) is not declared.*/, '"$1" is not declared'],
];

async function expectRefused(files, options, errors: string[]) {
  const refusal = await load(files, options).catch((error) => error);
  const found = refusal.extra.diagnostics.filter(({ severity }) => severity === "error");
  const patterns = errors.map(
    (error) => new RegExp(error.replace(...ERRORS.find(([kind]) => kind.test(error)))),
  );
  for (const pattern of patterns)
    expect(found.map(({ message }) => message).join("\n")).toMatch(pattern);
  for (const { message, line } of found)
    expect(line && patterns.some((one) => one.test(message)), message).toBe(true);
}

function expectPackage(workload, answer) {
  const pair = (amounts, resource) => [
    amounts.requests[resource] ?? 0,
    amounts.limits[resource] ?? null,
  ];
  expect(pair(workload, "cpu")).toEqual([answer.cpu.request, answer.cpu.limit]);
  expect(pair(workload, "memory")).toEqual([answer.memoryMB.request, answer.memoryMB.limit]);
  const code = workload.containers.map((one, at) => {
    const [memoryRequestMB, memoryLimitMB] = pair(one, "memory");
    return [
      one.name,
      {
        host: workload.written.containers[at].host,
        cpuLimitCores: one.limits.cpu ?? null,
        memoryRequestMB,
        memoryLimitMB,
      },
    ];
  });
  expect(code).toEqual(Object.entries(answer.codePackages));
}

function expectApplication({ serviceFabric, workloads, cluster }, answer, changes = {}) {
  const { name, type, version, packages, services } = serviceFabric.application;
  expect([type, version]).toEqual([answer.type, answer.version]);
  const modeOf = ({ mode }) => mode.replace("None", "Ungoverned");
  expect(packages.map((one) => [one.name, one.hasManifest, one.cpu.mode, one.memory.mode])).toEqual(
    Object.entries(answer.servicePackages).map(([key, one]) => [
      key,
      one.serviceManifestPresent,
      modeOf(one.cpu),
      modeOf(one.memoryMB),
    ]),
  );
  expect(packages.some(({ cpu, memory }) => cpu.limit || memory.limit)).toBe(answer.governed);

  const workloadOf = (member) => workloads.find((one) => one.name === `${name}/${member}`);
  expect(services.map((one) => one.name)).toEqual(Object.keys(answer.defaultServices));
  expect(workloads).toHaveLength(services.length || packages.length);
  for (const one of services.length === 0 ? packages : []) {
    expect(workloadOf(one.name).replicas).toBe(1);
    expectPackage(workloadOf(one.name), answer.servicePackages[one.name]);
  }
  for (const service of services) {
    const due = { ...answer.defaultServices[service.name], ...changes[service.name] };
    const workload = workloadOf(service.name);
    expectPackage(workload, answer.servicePackages[due.servicePackage]);
    expect(workload).toMatchObject({
      replicas: due.totalReplicas ?? "everyNode",
      partitions: due.partitions,
      apart: "domains",
      constraint: due.placementConstraints || undefined,
      process: due.activation === "SharedProcess" ? `${name}/${due.servicePackage}` : undefined,
      primaryRequests: due.kind === "stateful" ? {} : undefined,
    });
    expect([
      service.type,
      service.package,
      service.partitionScheme,
      service.replicas,
      service.minReplicas,
    ]).toEqual([
      due.type,
      due.servicePackage,
      due.partitionScheme,
      due.instanceCount ?? due.targetReplicaSetSize,
      due.minReplicaSetSize,
    ]);
    const metrics = due.loadMetrics.map(({ Name }) => Name);
    expect(service.loadMetrics.map((one) => [one.name, one.load])).toEqual(
      due.loadMetrics.map((one) => [
        one.Name,
        Number(one.DefaultLoad ?? one.SecondaryDefaultLoad ?? 0),
      ]),
    );
    expect(cluster.settings.loadMetrics).toEqual(expect.arrayContaining(metrics));
  }
}

describe.each(Object.entries(expected.applications))("%s", (application, answer) => {
  const files = filesOf(application);
  const parameterFile = "none";

  test("by its defaults: as a folder, loose, and packed", async () => {
    const loose = Object.fromEntries(
      Object.entries(files)
        .reverse()
        .map(([path, bytes], at) => [`${at} ${basename(path)}`, bytes]),
    );
    for (const form of [files, loose, { "app.sfpkg": await zipOf(files) }]) {
      if (answer.valid) expectApplication(await load(form, { parameterFile }), answer);
      else await expectRefused(form, { parameterFile }, answer.errors);
    }
  });

  const wrapped = filesOf(application, (path) => path.endsWith(".json"));
  if (Object.keys(wrapped).length > 0) {
    test("as REST replies", () => expectRefused(wrapped, {}, answer.errors));
  }

  for (const [file, due] of Object.entries(answer.parameterFiles)) {
    test(`by ${file}`, async () => {
      if (!due.valid) return expectRefused(files, { parameterFile: file }, due.errors);
      const server = await fabricService();
      await server.load(filesOf(application, (path) => !path.startsWith("ApplicationParameters")));
      const result = await server.load(files, { parameterFile: file });
      expect(`fabric:/${result.serviceFabric.application.name}`).toBe(due.applicationName);
      const servicePackages = { ...answer.servicePackages, ...due.changedServicePackages };
      expectApplication(result, { ...answer, servicePackages }, due.changedServices);
    });
  }
});

const numbers = (values = {}) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [key, Number(value)]));

test.each(Object.entries(expected.clusters))("%s", async (path, answer) => {
  const files = { [basename(path)]: readFileSync(join(folder, "clusters", path)) };
  const server = await fabricService();
  const { cluster, nodes, serviceFabric, revision } = await server.load(files, {
    machine: '{"cpu": 2, "memory": 1000}',
  });
  expect(serviceFabric.cluster.infrastructure).toBe(answer.infrastructure);
  expect(cluster.nodeTypes.map(({ name, capacity, labels }) => [name, capacity, labels])).toEqual(
    Object.entries(answer.nodeTypes).map(([name, type]) => [
      name,
      numbers(type.capacities),
      type.properties,
    ]),
  );
  expect(
    nodes.map((node) => ({
      name: node.name,
      type: node.nodeType,
      faultDomain: node.faultDomain ?? null,
      upgradeDomain: node.upgradeDomain ?? null,
    })),
  ).toEqual(answer.nodes);
  const distinct = (field) => new Set(nodes.flatMap((node) => node[field] ?? [])).size || null;
  expect([nodes.length, distinct("faultDomain"), distinct("upgradeDomain")]).toEqual([
    answer.nodeCount,
    answer.faultDomainCount,
    answer.upgradeDomainCount,
  ]);
  for (const { resources } of nodes)
    expect([resources.cpu.capacity, resources.memory.capacity]).toEqual([1.6, 800]);

  const { PlacementAndLoadBalancing: main, ...sections } = answer.settings;
  const ruleOf = (forced) => (forced === "true" ? "quorumSafe" : "adaptive");
  expect(cluster.settings).toMatchObject({
    autoRebalance: main.LoadBalancingEnabled?.toLowerCase() !== "false",
    faultDomainRule: ruleOf(main.QuorumBasedReplicaDistributionPerFaultDomains),
    upgradeDomainRule: ruleOf(main.QuorumBasedReplicaDistributionPerUpgradeDomains),
  });
  const column = (setting) =>
    Object.fromEntries(
      Object.entries(cluster.settings.metrics).map(([name, metric]) => [name, metric[setting]]),
    );
  expect(["activityThreshold", "balancingThreshold", "weight"].map(column)).toEqual(
    [
      sections.MetricActivityThresholds,
      sections.MetricBalancingThresholds,
      sections.GlobalMetricWeights,
    ].map((one) => numbers(one)),
  );
  expect((await server.load(files)).revision).toBe(revision);
});
