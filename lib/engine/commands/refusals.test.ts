import { expect, test } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { LIMITS } from "@/lib/model/limits";
import { clusterWith, hoursIn, TestCluster } from "../testing/cluster";
import {
  amend,
  finish,
  guarantee,
  limit,
  node,
  nodeState,
  ports,
  release,
  remove,
  reserve,
  scale,
  settings,
  work,
  workload,
} from "../testing/commands";

/** Of n's 10 cores, 3 are free. `db` uses half of r1 and its port 9000; r2 is static and idle. */
const cluster = clusterWith(
  [node("n", "10/1024"), node("off", "2"), nodeState("off", "down")],
  reserve("n", "db", "4", { ports: ports(9000, 9001) }),
  reserve("n", "edge", "1", { kind: "static" }),
  work("db", "2", 1, { ports: ports(9000) }),
  work("web", "2", 1, { ports: ports(8080) }),
  workload("agent", { replicas: "everyNode" }),
);

const times = <Item>(count: number, make: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));
const many = <Value>(prefix: string, count: number, value: Value) =>
  Object.fromEntries(times(count, (at) => [`${prefix}${at}`, value]));
const PASSED = "The expiry 2030-01-01T00:00:00.000Z has already passed.";
const STATIC = "r2 is a static reservation. Drain n before changing or releasing it.";

type Row = [batch: CommandInput | CommandInput[], field: string | undefined, message: string];

// The last command of each batch is the one at fault.
// prettier-ignore
const REFUSALS: Record<string, Row[]> = {
  "not-found": [
    [nodeState("x", "down"), "node", 'There is no node "x".'],
    [{ type: "removeNode", node: "x" }, "node", 'There is no node "x".'],
    [{ type: "labelNode", node: "x" }, "node", 'There is no node "x".'],
    [reserve("x", "a", "1"), "node", 'There is no node "x".'],
    [workload("w", { node: "x" }), "node", 'There is no node "x".'],
    [scale("x", 1), "workload", 'There is no workload "x".'],
    [[remove("web"), remove("web")], "workload", 'There is no workload "web".'],
    [finish("web", 1), "index", "web has no task 1."],
    [amend("r9", {}), "id", 'There is no reservation "r9".'],
    [release("r9"), "id", 'There is no reservation "r9".'],
  ],
  invalid: [
    [guarantee("a", "2", { limit: { cpu: 1 }, force: true }), "guarantee.cpu", "The CPU guarantee of 2 cores is above the limit of 1 core."],
    [limit("a", "1", { expiresAt: hoursIn(0) }), "expiresAt", PASSED],
    [reserve("n", "a", "1", { expiresAt: hoursIn(0) }), "expiresAt", PASSED],
    [amend("r1", { expiresAt: hoursIn(0) }), "expiresAt", PASSED],
    [reserve("n", "a", "0"), "resources", "A reservation needs some resources or ports."],
    [amend("r1", { resources: {}, ports: [] }), "resources", "A reservation needs some resources or ports."],
    [reserve("n", "a", "1", { kind: "static", expiresAt: hoursIn(1) }), "expiresAt", "A static reservation cannot expire."],
    [work("w", "2", 1, { limits: { cpu: 1 } }), "limits.cpu", "The CPU limit of w, 1 core, is below its request of 2 cores."],
    [workload("w", { limits: { cpu: 1 }, containers: [{ name: "c", requests: { cpu: 2 } }] }),
      "limits.cpu", "The CPU limit of w, 1 core, is below its request of 2 cores."],
    [workload("w", { containers: [{ name: "c", requests: { memory: 512 }, limits: { memory: 256 } }] }),
      "containers.0.limits.memory", "The memory limit of container c, 0.25 GiB, is below its request of 0.5 GiB."],
    [workload("w", { containers: [{ name: "c" }, { name: "c" }] }), "containers.1.name", 'w has two containers named "c".'],
    [work("a", "1", 1, { acceptedRoles: ["a/b"] }), "acceptedRoles", "Work of a cannot use what is reserved for a/b."],
    [workload("w", { replicas: "everyNode", node: "n" }), "node", "w runs on every node, so it cannot name one."],
  ],
  "no-room": [
    [reserve("n", "a", "4"), "resources.cpu",
      "n has 3 cores free, and this needs 4 cores. The rest is held by reservation r1 for db (4 cores), web (2 cores) and reservation r2 for edge (1 core)."],
    [[reserve("n", "a", "0.5"), amend("r1", { resources: { cpu: 7 } })], "resources.cpu",
      "n has 2.5 cores free, and this needs 3 cores more. The rest is held by reservation r1 for db (4 cores), web (2 cores), reservation r2 for edge (1 core) and 1 other."],
    [reserve("n", "a", { gpu: 1 }), "resources.gpu", "n has 0 GPUs free, and this needs 1 GPU."],
    [[settings({ percentageAppliesToManual: true }), reserve("n", "a", "/1000")], "resources.memory",
      "n has 0.8 GiB of memory free, and this needs 0.977 GiB."],
    [reserve("n", "a", "", { ports: ports(80) }), "ports", "n does not offer port 80; its ports are 1025-32000."],
    [reserve("n", "a", "", { ports: ports(8000, 8100) }), "ports", "On n, a task of web holds port 8080."],
    [reserve("n", "db", "", { ports: ports(9001) }), "ports", "On n, reservation r1 for db holds port 9001."],
    [workload("w", { node: "n", ports: ports(8080) }), "ports", "On n, a task of web holds port 8080."],
    [workload("w", { node: "n", ports: ports(7000), replicas: 2 }), "ports", "On n, a task of w holds port 7000."],
    [release("r1", { resources: { cpu: 5 } }), "resources.cpu", "r1 holds 4 cores, so 5 cores cannot be released."],
    [release("r1", { ports: ports(9001, 9003) }), "ports", "r1 does not hold ports 9002-9003."],
  ],
  "in-use": [
    [release("r1"), "resources.cpu", "Tasks of db are using 2 cores from r1. Stop or move them first."],
    [amend("r1", { resources: { cpu: 1 } }), "resources.cpu", "Tasks of db are using 2 cores from r1. Stop or move them first."],
    [release("r1", { ports: ports(9000) }), "ports", "Tasks of db are using port 9000 from r1. Stop or move them first."],
    [amend("r1", { role: "other" }), "role", "Tasks of db are using r1. Stop or move them first."],
  ],
  "static-reservation": [
    [release("r2"), undefined, STATIC],
    [[nodeState("n", "down"), amend("r2", { resources: { cpu: 2 } })], undefined, STATIC],
  ],
  "node-state": [[workload("w", { node: "off" }), "node", "w cannot be running on off, which is down."]],
  "every-node": [
    [finish("agent", 0), "workload", "agent keeps a task on every node, so one cannot finish. Drain its node, or remove the workload."],
  ],
  "over-guaranteed": [
    [guarantee("a/b", "13"), "guarantee.cpu", "The CPU guarantees would add up to 13 cores, more than the cluster's capacity of 12 cores."],
    [[guarantee("a", "2", { force: true }), guarantee("a/b/c", "3")], "guarantee.cpu",
      "The CPU guarantees below a would add up to 3 cores, more than its guarantee of 2 cores."],
    [[guarantee("a/b", "3", { force: true }), limit("a", "2")], "limit.cpu",
      "The CPU guarantees below a would add up to 3 cores, more than its limit of 2 cores."],
  ],
  "below-consumed": [
    [limit("db", "3"), "limit.cpu", "db already consumes 4 cores, more than a limit of 3 cores. Forcing the limit stops nothing that runs."],
  ],
  "quota-limit": [
    [[settings({ quotaCountsPending: true }), limit("a", "20"), work("a/b", "7", 3)], "replicas",
      "With its pending tasks, a would count 21 cores against a limit of 20 cores."],
  ],
  "too-large": [
    [scale("web", 1e9), "replicas", "1,000,000,000 is past the limit of 250,000 replicas of a workload."],
    [[node("m", "1", { labels: many("a", LIMITS.labels, "") }), { type: "labelNode", node: "m", set: { b: "" } }],
      "set", "513 is past the limit of 512 labels on a node."],
    [times(LIMITS.reservationsPerNode - 1, () => reserve("n", "a", "/1")), "node", "257 is past the limit of 256 reservations on a node."],
    [times(LIMITS.stackedQuotas + 1, (at) => limit("a", "1", { expiresAt: hoursIn(100 - at) })),
      "expiresAt", "17 is past the limit of 16 stacked quotas on a role."],
    [node("m", many("a", 63, 1)), undefined, "65 is past the limit of 64 resources in a cluster."],
    [[node("m", many("a", 40, 1)), work("w", many("b", 40, 1))], undefined, "82 is past the limit of 64 resources in a cluster."],
    [[limit("a", many("a", 40, 1)), limit("b", many("b", 40, 1))], undefined, "81 is past the limit of 64 resources in a cluster."],
    [times(10, (at) => node(`m${at}`, "1000000000")), undefined, "The cluster's total CPU would be too large to count exactly."],
    [work("w", "1000000000", 10), undefined, "The cluster's total CPU would be too large to count exactly."],
  ],
};

const rows = Object.entries(REFUSALS).flatMap(([code, ofCode]) =>
  ofCode.map(([batch, field, message]) => ({ code, batch: [batch].flat(), field, message })),
);

test.each(rows)("$code: $message", ({ batch, ...refusal }) => {
  expect(cluster.refusalOf(batch)).toEqual({ ...refusal, command: batch.length - 1 });
});

test("a cluster holds only so many roles", () => {
  const deep = times(1_251, (at) => limit(`r${at}${"/x".repeat(15)}`, "1"));
  expect(new TestCluster().refusalOf(deep)).toMatchObject({
    code: "too-large",
    message: "20,016 is past the limit of 20,000 roles in a cluster.",
  });
});
