import { describe, expect, test } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { clusterWith } from "./testing/cluster";
import { node, nodes, work, workload } from "./testing/commands";

const label = (name: string, set: Record<string, string>): CommandInput => ({
  type: "labelNode",
  node: name,
  set,
});

test.each([
  ["(HasSSD == true && SomeProperty >= 4)", true],
  ["NodeColor != green", false],
  ["SomeProperty == 5.0", true],
  ["!(SomeProperty > 5)", true],
  ["SomeProperty < 10", true],
  ["", true],
  ["HasSSD == True", false],
  ["Missing != x", false],
  ["!(Missing == x)", false],
  ["NodeColor > blue", false],
  ["!(NodeColor > blue)", false],
  ["HasSSD == true || Missing == 1", false],
  ["NodeType == web && NodeName == n && UpgradeDomain == u1", true],
  ["FaultDomain == FD:/dc1/r2", true],
  ["FaultDomain ^ fd:/dc1", true],
  ["FaultDomain !^ fd:/dc1", false],
  ["NodeTypeName == web", false],
  ["constructor != x", false],
  ["exists(HasSSD) && !exists(Missing)", true],
  ["exists(constructor)", false],
  ["NodeColor in (red, green)", true],
  ["NodeColor in (Green)", false],
  ["SomeProperty in (5.0)", false],
  ["NodeColor notin (red, green)", false],
  ["Missing in (x)", false],
  ["Missing notin (x)", true],
  ["HasSSD == true || exists(Missing)", true],
  ["@region == dc1 && @zone == r2", true],
])("the constraint '%s' matches: %s", (constraint, matches) => {
  const labels = { HasSSD: "true", NodeColor: "green", SomeProperty: "5" };
  const rest = { nodeType: "web", faultDomain: "fd:/dc1/r2", upgradeDomain: "u1" };
  const cluster = clusterWith(node("n", "1", { labels, ...rest }), workload("w", { constraint }));
  expect(cluster.nodesOf("w")).toEqual([matches ? "n" : null]);
});

test("work starts when a node comes to match, and stays when it no longer does", () => {
  const cluster = clusterWith(nodes(3, "4"), work("db", "1", 1, { constraint: "disk == ssd" }));
  cluster.apply(label("n3", { disk: "ssd" }));
  expect(cluster.nodesOf("db")).toEqual(["n3"]);
  cluster.apply(label("n3", { disk: "hdd" }), label("n2", { disk: "ssd" }));
  expect(cluster.nodesOf("db")).toEqual(["n3"]);
  cluster.apply(work("db", "1", 1, { constraint: "disk != hdd" }));
  expect(cluster.nodesOf("db")).toEqual(["n2"]);
});

test("many tasks find the few nodes that match among many", () => {
  const cluster = clusterWith(
    nodes(300, "100"),
    [label("n7", { pool: "a" }), label("n250", { pool: "a" })],
    work("picky", "1", 250, { constraint: "pool == a" }),
  );
  expect(cluster.running).toEqual({ picky: 200 });
  expect(new Set(cluster.nodesOf("picky"))).toEqual(new Set(["n7", "n250", null]));
});

describe("a node tainted team=ml", () => {
  const tainted = (effect: "NoSchedule" | "NoExecute" | "PreferNoSchedule" = "NoSchedule") =>
    node("n1", "4", { taints: [{ key: "team", value: "ml", effect }] });

  test.each([
    [[], false],
    [[{ key: "team", value: "ml" }], true],
    [[{ key: "team", value: "web" }], false],
    [[{ key: "team" }], false],
    [[{ key: "team", operator: "Exists" }], true],
    [[{ operator: "Exists" }], true],
    [[{ operator: "Exists", effect: "NoExecute" }], false],
  ] as const)("takes work that tolerates %j: %s", (tolerations, takes) => {
    const cluster = clusterWith(tainted(), workload("w", { tolerations: [...tolerations] }));
    expect(cluster.running).toEqual({ w: Number(takes) });
  });

  test("bars nothing if that is only a preference", () => {
    expect(clusterWith(tainted("PreferNoSchedule"), workload("w")).running).toEqual({ w: 1 });
  });

  test("keeps its task of an everyNode workload, unless the taint is NoExecute", () => {
    const cluster = clusterWith(nodes(2, "4"), workload("agent", { replicas: "everyNode" }));
    cluster.apply(tainted());
    expect(cluster.nodesOf("agent")).toEqual(["n1", "n2"]);
    cluster.apply(tainted("NoExecute"));
    expect(cluster.nodesOf("agent")).toEqual(["n2"]);
  });
});

test("everyNode follows the labels, with a task for each partition", () => {
  const fields = { replicas: "everyNode", partitions: 2, constraint: "edge == yes" } as const;
  const cluster = clusterWith(nodes(3, "4"), label("n2", { edge: "yes" }), workload("w", fields));
  expect(cluster.nodesOf("w")).toEqual(["n2", "n2"]);
  cluster.apply(label("n2", { edge: "no" }), label("n3", { edge: "yes" }));
  expect(cluster.nodesOf("w")).toEqual(["n3", "n3"]);
});
