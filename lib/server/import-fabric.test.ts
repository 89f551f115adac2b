import { expect, test } from "vitest";
import * as sf from "@/lib/formats/service-fabric/testing/files";
import { fabricService } from "./testing/fabric";

const shop = (cores: number, ...services: string[]) => ({
  app: sf.application(sf.imported(sf.ofPackage(`CpuCores="${cores}"`)) + sf.services(...services)),
  manifest: sf.serviceManifest(),
});

const BOTH = [
  sf.stateless(),
  sf.stateful('TargetReplicaSetSize="2"', sf.metrics('Name="Rows" PrimaryDefaultLoad="5"')),
];
const cluster = sf.clusterManifest(
  sf.nodeType("Main", {}, { Zone: "a" }),
  sf.nodeList(["n1", "Main"], ["n2", "Main"]),
);
const machine = '{"cpu": 10, "memory": "10GiB"}';
const namesOf = ({ workloads }) => workloads.map(({ name }) => name);

test("a cluster and an application come together, and a second import changes nothing", async () => {
  const { load } = await fabricService();
  const files = { cluster, ...shop(1, ...BOTH) };
  const first = await load(files, { machine, role: "shop" });
  // Three tasks share one process on each of two nodes.
  expect(first.cluster).toMatchObject({
    counts: { running: 3 },
    resources: { cpu: { capacity: 16, requested: 2 }, Rows: { requested: 5 } },
  });
  const again = await load(files);
  expect(again.revision).toBe(first.revision);
  expect(again.serviceFabric.application.workloads.unchanged.count).toBe(2);
});

test("importing again keeps what the files have no word on, and removes only when asked", async () => {
  const { load, change } = await fabricService();
  await load({ cluster, ...shop(1, ...BOTH) }, { role: "shop" });
  const kept = { tolerations: [{ operator: "Exists" }], upgrading: true, role: "shop" };
  await change([
    { type: "putWorkload", name: "Shop/Web", ...kept },
    { type: "putWorkload", name: "Shop/by hand" },
  ]);
  const updated = await load(shop(2, sf.stateless()));
  expect(updated.workloads.at(-1)).toMatchObject({
    name: "Shop/Web",
    requests: { cpu: 2 },
    ...kept,
  });
  expect(updated.serviceFabric.application.workloads.missing.names).toEqual(["Shop/Cart"]);
  expect(namesOf(await load(shop(2, sf.stateless()), { removeMissing: "true" }))).toEqual([
    "Shop/by hand",
    "Shop/Web",
  ]);
});

test("a parameter file or the option names the instance", async () => {
  const { load } = await fabricService();
  const files = shop(1, sf.stateless());
  await load(files);
  expect(namesOf(await load({ ...files, p: sf.parameterFile({}, "Shop") }))).toEqual(["Shop/Web"]);
  const second = await load({ ...files, p: sf.parameterFile({}, "Staging") });
  expect(second.said).toContain(
    '"Staging" is a new application, though Shop has the same services',
  );
  expect(namesOf(await load(files, { application: "fabric:/Test" }))).toEqual([
    "Shop/Web",
    "Staging/Web",
    "Test/Web",
  ]);
});

test("nodes are unlimited until they have a size, which later imports keep", async () => {
  const { load, change } = await fabricService();
  const bare = await load({ cluster, ...shop(500, sf.stateless()) });
  expect([bare.cluster.counts.running, bare.cluster.resources.cpu.capacity]).toEqual([
    1,
    undefined,
  ]);
  expect(bare.said).toContain("Nodes of Main have unlimited CPU and memory");

  const own = { taints: [{ key: "k" }], labels: { mine: "1" }, machine: { cpu: 2 } };
  await change([
    { type: "putNode", name: "n2", nodeType: "Main", ...own },
    { type: "setNodeState", node: "n2", state: "cordoned" },
    { type: "updateSettings", settings: { percentageAppliesToManual: true } },
  ]);
  await load({ cluster }, { machine });
  const later = await load({ cluster: cluster.replace('Value="a"', 'Value="b"') });
  expect(later.nodes).toMatchObject([
    { machine: { cpu: 10, memory: 10240 }, labels: { Zone: "b" } },
    { ...own, labels: { Zone: "b", mine: "1" }, state: "cordoned" },
  ]);
  expect(later.cluster.settings.percentageAppliesToManual).toBe(true);
  expect(later.said).not.toContain("unlimited");

  const other = sf.clusterManifest(sf.nodeType("New"), sf.nodeList(["n1", "New"]));
  const shrunk = await load({ other }, { removeMissing: "true" });
  expect([shrunk.nodes, shrunk.cluster.nodeTypes]).toMatchObject([
    [{ name: "n1" }],
    [{ name: "New" }],
  ]);
});

test("a constraint that no node meets is a warning, though its property is known", async () => {
  const { load } = await fabricService();
  const saidOf = async (constraint: string) =>
    (await load({ cluster, ...shop(1, sf.stateless("", sf.constraint(constraint))) })).said;
  expect(await saidOf("NodeType == absent")).toContain(
    "is met by no node, so nothing of it is placed",
  );
  expect(await saidOf("NodeType != absent")).not.toContain("nothing of it is placed");
});

test("CSV files may come too, and a constraint is checked against the nodes of both", async () => {
  const { load } = await fabricService();
  const table = "node,cpu,memory_gib,labels\nc1,4,8,Rack=1\n";
  const files = shop(
    1,
    sf.stateless("", sf.constraint("Zone == a || Rack == 1 || NodeType == x || Disk == ssd")),
  );
  const { said, nodes } = await load({ "nodes.csv": table, cluster, ...files });
  expect(nodes).toHaveLength(3);
  expect(said).toContain('names "Disk", which no node has');
  await expect(
    (await fabricService()).load({ "nodes.csv": table.replace("c1", "n1"), cluster }),
  ).rejects.toThrow('"n1" is also in cluster');
  await expect(load({ "nodes.csv": table, cluster }, { removeMissing: "true" })).rejects.toThrow(
    "one after the other",
  );
});

test("what the engine refuses is given by its line, and nothing is applied", async () => {
  const { load, service } = await fabricService();
  await expect(
    load({ cluster, ...shop(1, sf.stateless('InstanceCount="250001"')) }),
  ).rejects.toThrow(/^app, line 3: .*limit of 250,000/);
  expect(await service.find("main")).toBeUndefined();
});
