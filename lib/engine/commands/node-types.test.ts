import { expect, test } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { resolveStep } from "../draft-steps";
import { nodeAccount } from "../read";
import { clusterWith, type TestCluster } from "../testing/cluster";
import { node, size, work } from "../testing/commands";

const type = (capacity: string, labels = {}): CommandInput => ({
  type: "putNodeType",
  name: "web",
  capacity: size(capacity),
  labels,
});
const member = (name: string, capacity = "") => node(name, capacity, { nodeType: "web" });
const removal: CommandInput = { type: "removeNodeType", nodeType: "web" };

const sizes = ({ state }: TestCluster, ...names: string[]) =>
  names.map((name) => {
    const capacity = (resource: string) => nodeAccount(state.nodes.get(name)!, resource).capacity;
    return `${capacity("cpu") / 1e6}/${capacity("memory") / 1e3}`;
  });

test("one edit of a type resizes all its nodes, and starts what then fits", () => {
  const cluster = clusterWith(
    type("2/1024"),
    member("a"),
    member("b"),
    node("other", "1/512"),
    work("w", "3", 2),
  );
  expect(cluster.running).toEqual({ w: 0 });
  cluster.apply(type("4/1024"));
  expect(sizes(cluster, "a", "b", "other")).toEqual(["4/1024", "4/1024", "1/512"]);
  expect(cluster.running).toEqual({ w: 2 });
});

test("a node's own amount lasts until the type changes that very amount", () => {
  const cluster = clusterWith(type("2/1024"), member("a", "/4096"));
  cluster.apply(type("8/1024"));
  expect(sizes(cluster, "a")).toEqual(["8/4096"]);
  cluster.apply(type("8/2048"));
  expect(sizes(cluster, "a")).toEqual(["8/2048"]);
});

test("labels follow the type, and a node's own stay", () => {
  const labelled = node("a", "", { nodeType: "web", labels: { rack: "r1" } });
  const cluster = clusterWith(type("2", { ssd: "true", tier: "1" }), labelled);
  cluster.apply(type("2", { tier: "2" }));
  expect(cluster.state.nodes.get("a")!.record.labels).toEqual({ rack: "r1", tier: "2" });
});

test("a type can be defined after its nodes, and removed once it has none", () => {
  const cluster = clusterWith(member("a", "1/512"), type("2"));
  expect(sizes(cluster, "a")).toEqual(["2/512"]);
  expect(cluster.refusalOf(removal)).toMatchObject({ message: "web is still the type of 1 node." });
  cluster.apply({ type: "removeNode", node: "a" }, removal);
  expect(cluster.state.cluster.nodeTypes).toEqual([]);
  expect(cluster.refusalOf(removal)).toMatchObject({ code: "not-found" });
});

test("a node like another lacks the labels of the type that the other lacks", () => {
  const cluster = clusterWith(
    type("4", { hdd: "y", rack: "a" }),
    { type: "putNode", name: "n1", nodeType: "web" },
    { type: "labelNode", node: "n1", remove: ["hdd"] },
  );
  const { commands } = resolveStep(cluster.state, { kind: "addNodes", like: "n1", count: 1 });
  const { state } = cluster.preview([...commands]);
  expect(state.nodes.get("new-node-1")!.record.labels).toEqual({ rack: "a" });
});
