import { expect, test } from "vitest";
import { clusterWith } from "./testing/cluster";
import * as c from "./testing/commands";

const rules = (role: string, fields: object) => ({
  type: "setRequestRules" as const,
  role,
  ...fields,
});

// prettier-ignore
test.each([
  [{ limits: { cpu: 2 } }, "Work of eng must request CPU, and w requests none."],
  [{ requests: c.size("1/64"), limits: { cpu: 2.5 } }, "needs a CPU limit of at most 2 times its request, and w has 2.5 cores on a request of 1 core."],
  [{ requests: { cpu: 1 } }, "needs a memory limit of at most 2 times its request, and w has none."],
  [{ containers: [{ name: "a", requests: c.size("1/64") }, { name: "b" }] }, "and w has none."],
])("the rules of every ancestor hold: %j", (fields, message) => {
  const cluster = clusterWith(rules("eng", { require: ["cpu"] }), rules("eng/ci", { maxLimitRatio: 2 }));
  expect(() => cluster.apply(c.workload("w", { role: "eng/ci/x", ...fields }))).toThrow(message);
  cluster.apply(c.workload("w", { role: "engine", ...fields }));
  cluster.apply(c.work("eng/ci", "1/64", 1, { limits: c.size("2/128") }));
});

test("older work may stay or shrink, but not grow; and without rules the role is gone", () => {
  const old = (replicas: number) => c.workload("old", { role: "eng", replicas });
  const cluster = clusterWith(c.node("n1", "8"), old(3), rules("eng", { require: ["cpu"] }));
  cluster.apply(old(3), c.scale("old", 2));
  for (const growth of [old(3), c.scale("old", 3), c.scale("old", "everyNode")]) {
    expect(() => cluster.apply(growth)).toThrow("must request CPU");
  }
  cluster.apply(rules("eng", {}), c.scale("old", 3), c.remove("old"));
  expect(cluster.state.roles.get("eng")).toBeUndefined();
});

test("older work on every node cannot grow by partitions or by a wider constraint", () => {
  const agent = (more: object = {}) =>
    c.workload("agent", {
      role: "eng",
      replicas: "everyNode",
      constraint: "NodeName == n1",
      ...more,
    });
  const cluster = clusterWith(...c.nodes(2, "8"), agent(), rules("eng", { require: ["cpu"] }));
  cluster.apply(agent());
  for (const more of [{ partitions: 9 }, { constraint: undefined }]) {
    expect(() => cluster.apply(agent(more))).toThrow("must request CPU");
  }
});
