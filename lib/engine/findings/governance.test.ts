import { expect, test } from "vitest";
import { clusterWith, type TestCluster } from "../testing/cluster";
import { node, nodes, settings, size, work, workload } from "../testing/commands";
import { findingsOf } from "./all";

const said = ({ state, now }: TestCluster) =>
  findingsOf(state, now)
    .map((finding) => `${finding.kind}: ${finding.describe()}`)
    .sort();

const sized = (manual: string, machine: string) => node("n1", manual, { machine: size(machine) });

test("a manual capacity above the machine, which also leaves the system nothing", () => {
  expect(said(clusterWith(sized("4/512", "2/1024")))).toEqual([
    "capacity-above-machine: n1 has a manual capacity of 4 on a machine of 2 cores; placement counts 2 cores.",
    "little-system-room: n1 leaves its system 0 of the machine's 2 cores, less than the 10% it is taken to need, so it competes with the tasks.",
  ]);
});

test("the room that the system needs is a setting", () => {
  const cluster = clusterWith(sized("", "10/10240"), settings({ cpuPercentage: 0.9 }));
  expect(said(cluster)).toEqual([]);
  cluster.apply(settings({ systemPercentage: 0.15 }));
  expect(said(cluster)).toEqual([
    expect.stringContaining("leaves its system 1 of the machine's 10 cores"),
  ]);
});

test("a node of no size is unlimited, and enforcement warns of it", () => {
  const cluster = clusterWith(
    node("n1", ""),
    settings({ loadMetrics: ["cpu", "memory"] }),
    work("w", "900/900"),
  );
  const unlimited =
    "capacity-unknown: n1 has no CPU or memory capacity, so it counts as unlimited and takes any request.";
  expect(said(cluster)).toEqual([unlimited]);
  cluster.apply(settings({ enforceCapacities: true }));
  expect(said(cluster)).toEqual([
    unlimited,
    "enforcement-without-capacity: n1 has no CPU or memory capacity, so enforcement has nothing to hold its tasks to.",
  ]);
  cluster.apply(sized("", "2000/2000"));
  expect(said(cluster)).toEqual([]);
});

test("a node in its buffer or overbooked is not overfull", () => {
  const cluster = clusterWith(
    node("n1", "10"),
    settings({ metrics: { cpu: { buffer: 0.2 } } }),
    work("w", "9"),
  );
  expect(said(cluster)).toEqual([
    "node-in-band: n1 is using its buffer: requests come to 9 of 10 cores (90%).",
  ]);
  cluster.apply(settings({ metrics: { cpu: { overbooking: 0.2 } } }), work("w", "12"));
  expect(said(cluster)).toEqual([
    "node-in-band: n1 is overbooked: requests come to 12 of 10 cores (120%).",
  ]);
});

test("tasks that run against a constraint or a NoExecute taint", () => {
  const cluster = clusterWith(
    node("n1", "4"),
    workload("a"),
    workload("b", { constraint: "x == 1", node: "n1" }),
  );
  cluster.apply(node("n1", "4", { taints: [{ key: "k" }] }));
  expect(said(cluster)).toEqual([
    "placement-broken: n1 runs 1 task (b) against a placement constraint.",
  ]);
  cluster.apply(node("n1", "4", { taints: [{ key: "k", effect: "NoExecute" }] }));
  expect(said(cluster)).toEqual([
    "placement-broken: n1 runs 2 tasks (a and 1 other) against a NoExecute taint and a placement constraint.",
  ]);
});

test("replicas recorded on one node that should be apart", () => {
  expect(
    said(clusterWith(nodes(2, "4"), work("s", "1", 2, { apart: "nodes", node: "n1" }))),
  ).toEqual(["replicas-crowded: s has 2 replicas on a node with another of the same partition."]);
});

test("a setting for one kind of node warns only on the other", () => {
  const containers = [{ name: "code", settings: { shmSize: 64, kernelMemory: 64 } }];
  const cluster = clusterWith(node("n1", "4", { os: "linux" }), node("n2", "4"));
  cluster.apply(workload("w", { replicas: "everyNode", containers }));
  expect(said(cluster)).toEqual([]);
  cluster.apply(node("n2", "4", { os: "windows" }));
  expect(said(cluster)).toEqual([
    "setting-ignored: w sets KernelMemoryInMB and ShmSizeInMB, for Linux alone, but runs on 1 Windows node (n2).",
  ]);
});

test("settings for both kinds are one finding", () => {
  const containers = [{ name: "code", settings: { shmSize: 64, cpuPercent: 5 } }];
  const cluster = clusterWith(node("n1", "4", { os: "linux" }), node("n2", "4", { os: "windows" }));
  cluster.apply(workload("w", { replicas: "everyNode", containers }));
  expect(said(cluster)).toEqual([
    expect.stringMatching(/ShmSizeInMB.*\(n2\)\. w sets CpuPercent.*\(n1\)\.$/),
  ]);
});
