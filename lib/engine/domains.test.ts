/** The layouts are those of Service Fabric's guide to describing a cluster. */
import { describe, expect, test } from "vitest";
import type { DomainRule } from "@/lib/model/settings";
import { quorumSafeMost, ruleFor, Terrains } from "./domains";
import { findingsOf } from "./findings/all";
import { clusterWith, type TestCluster } from "./testing/cluster";
import {
  finish,
  node,
  nodes,
  nodeState,
  scale,
  settings,
  work,
  workload,
} from "./testing/commands";

const POSITIONS = ["00", "11", "22", "33", "44", "01", "12", "23"];

const grid = (count: number) =>
  POSITIONS.slice(0, count).map(([fault, upgrade], at) =>
    node(`N${at + 1}`, "4", { faultDomain: `fd:/${fault}`, upgradeDomain: `ud${upgrade}` }),
  );

const rules = (rule: DomainRule) => settings({ faultDomainRule: rule, upgradeDomainRule: rule });
const service = (replicas: number, more = {}) =>
  work("s", "1", replicas, { apart: "domains", ...more });

/** A cluster whose five replicas are on just these nodes, with every node then open. */
function laidOut(count: number, rule: DomainRule, hosts: string) {
  const others = POSITIONS.slice(0, count)
    .map((_, at) => `N${at + 1}`)
    .filter((name) => !hosts.includes(name));
  const cordons = others.map((name) => nodeState(name, "cordoned"));
  const cluster = clusterWith(grid(count), rules("quorumSafe"), cordons, service(5));
  expect(cluster.nodesOf("s").sort().join(" ")).toBe(hosts);
  cluster.apply(
    rules(rule),
    others.map((name) => nodeState(name, "active")),
  );
  return cluster;
}

const crowding = ({ state, now }: TestCluster) =>
  findingsOf(state, now).flatMap((one) => (one.kind === "replicas-crowded" ? one.describe() : []));

describe("five replicas on six nodes", () => {
  const LAYOUTS = ["N1 N2 N3 N4 N5", "N1 N3 N4 N5 N6", "N2 N3 N4 N5 N6"];

  test("have one layout under maximum difference", () => {
    expect(LAYOUTS.map((hosts) => crowding(laidOut(6, "maxDifference", hosts)))).toEqual([
      [],
      ["s has 2 replicas in a fault domain that holds too many of them."],
      ["s has 2 replicas in an upgrade domain that holds too many of them."],
    ]);
    expect(clusterWith(grid(6), rules("maxDifference"), service(5)).nodesOf("s").join(" ")).toBe(
      LAYOUTS[0],
    );
  });

  test.each(["quorumSafe", "adaptive"] as const)("have all three under %s", (rule) => {
    expect(LAYOUTS.flatMap((hosts) => crowding(laidOut(6, rule, hosts)))).toEqual([]);
  });
});

test("on eight nodes the adaptive rule follows the target size and the nodes that are left", () => {
  const cluster = laidOut(8, "adaptive", "N1 N3 N5 N6 N7");
  const ruleAt = (target: number) => {
    const { state } = cluster;
    return ruleFor(
      new Terrains(state).of({ apart: "domains" }),
      "fault",
      target,
      state.cluster.settings,
    );
  };
  expect([ruleAt(5), ruleAt(4), crowding(cluster)]).toEqual(["quorumSafe", "maxDifference", []]);
  cluster.apply({ type: "removeNode", node: "N1" });
  expect(ruleAt(5)).toBe("maxDifference");
  expect(cluster.nodesOf("s").sort()).toEqual(["N3", "N4", "N5", "N6", "N7"]);
});

test("a quorum-safe domain holds a minority, or one more if it must", () => {
  expect([3, 4, 5, 6, 7].map((target) => quorumSafeMost(target, 5))).toEqual([1, 1, 2, 2, 3]);
  expect(quorumSafeMost(4, 3)).toBe(2);
});

test("fault domains are hard at every level", () => {
  const at = (name: string, faultDomain: string) => node(name, "4", { faultDomain });
  const cluster = clusterWith(
    [at("a1", "fd:/a/r1"), at("a2", "fd:/a/r1"), at("a3", "fd:/a/r2"), at("a4", "fd:/a/r3")],
    [at("b1", "fd:/b/r1"), rules("maxDifference"), service(4)],
  );
  expect(cluster.nodesOf("s")).toEqual(["a1", "b1", "a3", null]);
  cluster.apply(at("b2", "fd:/b/r2"));
  expect(cluster.nodesOf("s")).toEqual(["a1", "b1", "a3", "b2"]);
});

test("upgrade domains are kept where they can be, and then give way", () => {
  const at = (name: string, upgradeDomain: string) => node(name, "4", { upgradeDomain });
  const cluster = clusterWith(
    [at("n1", "u1"), at("n2", "u1"), at("n3", "u1"), at("n4", "u2")],
    [rules("maxDifference"), service(4)],
  );
  expect(cluster.nodesOf("s")).toEqual(["n1", "n4", "n2", "n3"]);
});

describe("replicas spread by a label", () => {
  const racks = (...names: string[]) =>
    names.map((name) => node(name, "4", { labels: { rack: name.slice(0, 1) } }));
  const spread = (replicas: number, most?: number) =>
    work("s", "1", replicas, { spread: [{ by: "rack", most }] });

  test("stay even, and wait while the emptiest rack is full", () => {
    const cluster = clusterWith(racks("a1", "a2", "b1"), spread(10));
    const placed = cluster.nodesOf("s").map((name) => name?.slice(0, 1) ?? "-");
    expect(placed.sort().join("")).toBe("-aaaaabbbb");
  });

  test("keep to the most for each value, which does not bind a node without the label", () => {
    const cluster = clusterWith(racks("a1", "a2"), spread(4, 2));
    expect(cluster.nodesOf("s")).toEqual(["a1", "a2", null, null]);
    cluster.apply(node("bare", "4"));
    expect(cluster.nodesOf("s")).toEqual(["a1", "a2", "bare", "bare"]);
  });
});

test("a primary that its domain barred starts once a secondary has evened them out", () => {
  const at = (name: string, cpu: string) => node(name, cpu, { faultDomain: name.slice(0, 1) });
  const stateful = (cpu: number) => service(3, { primaryRequests: { cpu } });
  const cluster = clusterWith(at("a1", "1"), rules("maxDifference"), stateful(3));
  expect(cluster.nodesOf("s")).toEqual([null, "a1", null]);
  cluster.apply(at("a2", "4"), at("b1", "1"));
  expect(cluster.nodesOf("s")).toEqual(["a2", "a1", "b1"]);
});

test("three instances that each load 5 need three nodes with 5 free, and wait for them", () => {
  const loaded = workload("s", { replicas: 3, requests: { load: 5 }, apart: "nodes" });
  const cluster = clusterWith(node("n1", { load: 10 }), node("n2", { load: 5 }), loaded);
  expect(cluster.nodesOf("s")).toEqual(["n1", "n2", null]);
  cluster.apply(node("n3", { load: 4 }));
  expect(cluster.running).toEqual({ s: 2 });
  cluster.apply(node("n3", { load: 5 }));
  expect(cluster.running).toEqual({ s: 3 });
});

describe("a stateful service of two partitions", () => {
  const stateful = (replicas: number, load = 9) =>
    workload("s", {
      replicas,
      partitions: 2,
      apart: "nodes",
      requests: { load: 1 },
      primaryRequests: { load },
    });
  const loads = (cluster: TestCluster) =>
    cluster.tasks("s").map(({ spec }) => spec.requests.load! / 1000);

  test("has a primary in each, and keeps only the replicas of one partition apart", () => {
    const cluster = clusterWith(nodes(2, { load: 20 }), stateful(6));
    expect(loads(cluster)).toEqual([9, 9, 1, 1, 1, 1]);
    expect(cluster.nodesOf("s")).toEqual(["n1", "n2", "n2", "n1", null, null]);
  });

  test("restarts only its primaries when their load changes", () => {
    const cluster = clusterWith(nodes(2, { load: 20 }), stateful(4));
    const { effects } = cluster.apply(stateful(4, 7));
    expect(loads(cluster)).toEqual([7, 7, 1, 1]);
    expect(effects.stopped).toEqual([{ workload: "s", role: "*", count: 2 }]);
  });

  test("scales by whole sets", () => {
    const cluster = clusterWith(nodes(2, { load: 20 }), stateful(2));
    cluster.apply(scale("s", 4));
    expect(loads(cluster)).toEqual([9, 9, 1, 1]);
    expect(cluster.refusalOf(scale("s", 3))).toMatchObject({
      message: "3 replicas of s cannot be divided equally among 2 partitions.",
    });
    expect(cluster.refusalOf(scale("s", "everyNode"))).toMatchObject({ code: "invalid" });
    expect(cluster.refusalOf(finish("s", 0))).toMatchObject({ code: "replica-sets" });
  });
});
