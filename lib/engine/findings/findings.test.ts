import { expect, test } from "vitest";
import { clusterWith, HOUR, type TestCluster } from "../testing/cluster";
import * as make from "../testing/commands";
import { findingsOf } from "./all";
import type { FindingKind } from "./finding";

const { guarantee, limit, node, ports, reserve, work, workload } = make;
const force = { force: true };

function said(cluster: TestCluster, kind?: FindingKind) {
  return findingsOf(cluster.state, cluster.now)
    .filter((finding) => finding.kind === (kind ?? finding.kind))
    .map((finding) => finding.describe())
    .sort();
}

test("a cluster that is exactly full has none", () => {
  expect(said(clusterWith(node("n1", "4/4096"), work("web", "1/1024", 4)))).toEqual([]);
});

test("requests over capacity, which their own limits do not repeat", () => {
  const cluster = clusterWith(node("n1", "4/4096"), work("web", "1/1024", 4));
  cluster.apply(node("n1", "3/2048"));
  expect(said(cluster)).toEqual([
    "n1 is overfull: requests come to 4 of 2 GiB of memory (200%).",
    "n1 is overfull: requests come to 4 of 3 cores (133%).",
  ]);
});

test("a node that shrinks under a reservation, or lacks what runs on it", () => {
  const cluster = clusterWith(node("n1", "4"), reserve("n1", "db", "3"), work("db", "1"));
  cluster.apply(node("n1", "2"), work("ml", { cpu: 0, gpu: 2 }, 1, { node: "n1" }));
  expect(said(cluster)).toEqual([
    "n1 is overfull: requests and idle reservations come to 3 of 2 cores (150%).",
    "n1 is overfull: requests come to 2 of 0 GPUs.",
  ]);
});

test("limits over capacity", () => {
  const cluster = clusterWith(node("n1", "4"), work("web", "1", 2, { limits: { cpu: 3 } }));
  expect(said(cluster)).toEqual([
    "n1 is overcommitted: its CPU limits add up to 6 cores on a capacity of 4 cores (150%), so its tasks cannot all burst at once.",
  ]);
});

test("uncapped work is a finding only beside governed work", () => {
  const cluster = clusterWith(node("n1", "4/4096"), workload("cron", { replicas: 2 }));
  expect(said(cluster)).toEqual([]);
  cluster.apply(work("web", "1/512"));
  expect(said(cluster)).toEqual([
    "n1 runs 2 tasks with no CPU or memory limit (cron), which can starve the 1 governed task there.",
  ]);
  cluster.apply(work("cron", "1"), work("shell", "1"));
  expect(said(cluster)).toEqual([
    "n1 runs 2 tasks with no memory limit (cron and 1 other), which can starve the 1 governed task there.",
  ]);
});

test.for([
  [8, "10", undefined],
  [9, "10", "ci is at 90% of its CPU limit: 9 of 10 cores, with 1 core left."],
  [10, "10", "ci is at its CPU limit: 10 of 10 cores."],
  [12, "10", "ci is 2 cores past its CPU limit: 12 of 10 cores."],
  [2, "0", "ci is 2 cores past its CPU limit: 2 of 0 cores."],
  [0, "0", undefined],
] as const)("a role that runs %i cores under a limit of %s", ([replicas, most, sentence]) => {
  const cluster = clusterWith(node("n1", "20"), work("ci/build", "1", replicas));
  cluster.apply(limit("ci", most, force));
  expect(said(cluster)).toEqual(sentence ? [sentence] : []);
});

test("guarantees that the nodes cannot back", () => {
  const cluster = clusterWith(make.nodes(2, "/4096"), guarantee("db", "/6144"));
  expect(said(cluster)).toEqual([]);
  cluster.apply(make.nodeState("n2", "down"));
  expect(said(cluster)).toEqual([
    "The nodes cannot back the guarantees: roles are still owed 6 GiB of memory, and active nodes have 4 GiB free, 2 GiB of memory short.",
  ]);
});

test("guarantees that a parent's limit cannot back", () => {
  const cluster = clusterWith(node("n1", "20"), limit("eng", "10"), work("eng/ci", "1", 7));
  cluster.apply(guarantee("eng/db", "5"));
  expect(said(cluster)).toEqual([
    "The limit of eng cannot back its children's guarantees: they are still owed 5 cores, and it leaves 3 cores, 2 cores short.",
  ]);
});

test("waiting work", () => {
  const cluster = clusterWith(
    node("n1", "2/8192"),
    work("web", "1/1024", 5),
    work("big", "9"),
    workload("proxy", { replicas: 2, ports: ports(2000) }),
  );
  expect(said(cluster, "work-pending")).toEqual([
    "big (big) has 1 task waiting, for 9 cores.",
    "proxy (*) has 1 of its 2 tasks waiting.",
    "web (web) has 3 of its 5 tasks waiting, for 3 cores and 3 GiB of memory in all.",
  ]);
});

test("work for every node that may use none", () => {
  const agent = workload("agent", { replicas: "everyNode", constraint: "zone == a" });
  const cluster = clusterWith(node("n1", "4"), agent);
  expect(said(cluster)).toEqual([
    "agent (*) is meant for every node that meets zone == a, but no active node is open to it.",
  ]);
  cluster.apply(node("n1", "4", { labels: { zone: "a" } }));
  expect(said(cluster)).toEqual([]);
});

test("a reservation that has been idle for long, counted from its last use", () => {
  const cluster = clusterWith(node("n1", "4"), reserve("n1", "db", "2", { ports: ports(5432) }));
  cluster.now += 24 * HOUR - 1;
  expect(said(cluster)).toEqual([]);
  cluster.now += 1;
  expect(said(cluster)).toEqual([
    "Reservation r1 has kept 2 cores and port 5432 on n1 idle for 24 hours; no task of db has used it in that time.",
  ]);
  cluster.apply(work("db", "1"));
  cluster.now += 100 * HOUR;
  expect(said(cluster)).toEqual([]);
  cluster.apply(make.remove("db"));
  cluster.now += 72 * HOUR;
  expect(said(cluster)).toEqual([expect.stringContaining("idle for 3 days")]);
});
