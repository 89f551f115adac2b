import { expect, test } from "vitest";
import { clusterWith } from "@/lib/engine/testing/cluster";
import { node, work } from "@/lib/engine/testing/commands";
import { nodesByName } from "./name-order";

test("the order follows nodes as they come and go, and gives their present books", () => {
  const cluster = clusterWith(node("n10", "1"), node("n2", "1"));
  const listed = () =>
    nodesByName(cluster.state).map((one) => `${one.record.name}:${one.tasks.size}`);
  expect(listed()).toEqual(["n2:0", "n10:0"]);
  cluster.apply(work("web", "1", 2));
  expect(listed()).toEqual(["n2:1", "n10:1"]);
  cluster.apply({ type: "removeNode", node: "n2" }, node("n11", "1"));
  expect(listed()).toEqual(["n10:1", "n11:1"]);
});
