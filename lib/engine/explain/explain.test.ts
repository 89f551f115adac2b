import { describe, expect, test } from "vitest";
import { parseOrRefuse } from "@/lib/model/parse";
import { runToEnd } from "@/lib/model/steps";
import { explanationOf } from "@/lib/views/api/explanation";
import { fitOf, fitQuestionSchema } from "@/lib/views/api/fit";
import { clusterWith, type TestCluster } from "../testing/cluster";
import * as c from "../testing/commands";

const explain = (cluster: TestCluster, workload: string, index?: number) =>
  runToEnd(explanationOf(cluster.state, { workload, index, fixes: true }, cluster.now));

const fit = (cluster: TestCluster, question: object) =>
  runToEnd(fitOf(cluster.state, parseOrRefuse(fitQuestionSchema, question), cluster.now));

const on = (node: string, name: string, size: string, more = {}) =>
  c.work("other", size, 1, { name, node, ...more });

// prettier-ignore
const WAITS = [
  { causes: ["constraint"], setup: [c.node("n1", "8"), c.work("a", "1", 1, { constraint: "ssd == true" })],
    message: "No node is eligible: of the 1 node, none meets ssd == true.", fix: "Drop its constraint." },
  { causes: ["constraint"], setup: [c.node("n1", "8"), c.nodeState("n1", "cordoned"), c.work("a", "1")],
    message: "none is active", fix: "Make n1 active, which is cordoned now." },
  { causes: ["too-large"], setup: [...c.nodes(2, "8"), c.work("a", "12")],
    message: "Needs 12 cores, more than any node that it may use could hold even if empty: the most is 8 cores.",
    fix: "Add a node with 12 cores." },
  { causes: ["quota-limit"], setup: [c.node("n1", "16"), c.limit("p", "5"), c.work("p/a", "2", 3, { name: "a" })],
    message: "Needs 2 cores, but the CPU limit of p leaves 1 core: it holds 4 of 5 cores.",
    fix: "Raise the CPU limit of p by 1 core, to 6 cores." },
  { causes: ["reserved"], setup: [c.node("n1", "8"), c.reserve("n1", "kafka", "6"), c.work("a", "3")],
    message: "would fit on n1, but reservation r1 keeps 6 cores idle for kafka.",
    fix: "Release 1 core of reservation r1." },
  { causes: ["guarantee-held"], setup: [c.node("n1", "8"), c.guarantee("ml/serving", "6"), c.work("a", "3")],
    message: "The nodes have 8 cores free, but the guarantee of ml/serving is still owed 6 cores.",
    fix: "Lower the CPU guarantee of ml/serving by 1 core, to 5 cores." },
  { causes: ["guarantee-held"], setup: [c.node("n1", "20"), c.quota("p", "10"), c.guarantee("p/c", "4"), c.work("p/d", "1", 7, { name: "a" })],
    message: "The limit of p leaves 4 cores, but the guarantee of p/c is still owed 4 cores.",
    fix: "Lower the CPU guarantee of p/c by 1 core, to 3 cores." },
  { causes: ["fragmented"], setup: [...c.nodes(2, "8"), on("n1", "x", "2"), on("n2", "y", "3"), c.work("a", "8")],
    message: "Needs 8 cores. 11 cores are free, but at most 6 cores on one node.",
    fix: "Clear room on n1 by moving x #0 to n2." },
  { causes: ["full"], setup: [c.node("n1", "8"), on("n1", "x", "7"), c.work("a", "2")],
    message: "Needs 2 cores, and there is room for 1 core in the whole cluster.", fix: "Add a node with 2 cores." },
  { causes: ["full"], setup: [c.node("n1", "8"), on("n1", "web", "1", { ports: c.ports(8080) }), c.work("a", "1", 1, { ports: c.ports(8080) })],
    message: "n1 has port 8080 held by web.", fix: "Add a node with 1 core." },
  { causes: ["quota-limit", "full"], setup: [c.node("n1", "4"), c.limit("a", "4"), c.work("a", "2", 3)],
    message: "the CPU limit of a leaves nothing",
    fix: "Add a node with 2 cores, and raise the CPU limit of a by 2 cores, to 6 cores." },
  { causes: ["constraint"], setup: [...c.nodes(2, "8"), c.nodeState("n2", "down"), c.work("a", "1", 1, { ports: c.ports(80) })],
    message: "of the 1 node that is active, none offers port 80.", fix: "Add a node with 1 core and port 80." },
  { causes: ["too-large"], setup: [c.node("n1", "8"), c.work("a", { gpu: 1 })],
    message: "Needs 1 GPU, and no node that it may use has any GPU.", fix: "Add a node with 1 GPU." },
  { causes: ["too-large"], setup: [c.node("n1", "/8191"), c.work("a", "/8192")],
    message: "Needs 8 GiB of memory, more than any node that it may use could hold even if empty: the most is 7.999 GiB",
    fix: "Add a node with 8 GiB of memory." },
  { causes: ["quota-limit"], setup: [c.node("n1", "16"), c.limit("p", "6"), c.reserve("n1", "p/x", "4"), c.work("p/a", "4", 1, { name: "a" })],
    message: "of which 4 cores reserved and idle", fix: "Release 2 cores of reservation r1." },
  { causes: ["constraint"], setup: [c.node("n1", "8"), c.work("a", "1", 1, { acceptedRoles: ["a"] })],
    message: "none has a reservation for a.", fix: "Reserve 1 core on n1 for a." },
  { causes: ["full"], setup: [c.node("n1", "8"), c.reserve("n1", "a", "2"), c.work("a", "1", 3, { acceptedRoles: ["a"] })],
    message: "Needs 1 core, and no CPU is free for it in the reservations that it accepts.", fix: "Reserve 1 core on n1 for a." },
  { causes: ["full"], setup: [...c.nodes(2, "8"), on("n1", "x", "7"), c.work("a", "2", 1, { constraint: "NodeName == n1" })],
    message: "on the 1 node that it may use.", fix: "Clear room on n1 by moving x #0 to n2." },
  { causes: ["full"], setup: [c.node("n1", "8"), on("n1", "x", "7"), c.work("a", "2", 1, { replicas: "everyNode" })],
    message: "there is room for 1 core", fix: "Give n1 1 core more." },
];

test.each(WAITS)("$causes: $message", ({ causes, setup, message, fix }) => {
  const explanation = explain(clusterWith(setup), "a");
  expect(explanation).toMatchObject({
    code: causes[0],
    causes,
    message: expect.stringContaining(message),
  });
  expect(explanation.fixes[0]?.summary).toBe(fix);
});

test("the funnel counts the nodes that each check leaves, and the nearest have their shortfall", () => {
  const ssd = { labels: { ssd: "true" } };
  const cluster = clusterWith(
    [
      c.node("off", "8/8", ssd),
      c.nodeState("off", "down"),
      c.node("plain", "8/8"),
      c.node("small", "2/8", ssd),
    ],
    [
      c.node("busy", "8/8", ssd),
      on("busy", "x", "5/1"),
      c.work("a", "4/2", 1, { constraint: "ssd == true" }),
    ],
  );
  const { funnel, nearest } = explain(cluster, "a");
  expect(funnel.map(({ check, left }) => `${check} ${left}`)).toEqual([
    "all 4",
    "state 3",
    "constraint 2",
    "size 1",
    "room 0",
  ]);
  expect(nearest).toMatchObject([{ node: "busy", short: { cpu: 1 } }]);
});

test("it names what is ahead, and a fix allows for that", () => {
  const cluster = clusterWith(
    c.node("n1", "99"),
    c.limit("p", "4"),
    c.work("p/a", "2", 3, { name: "a" }),
  );
  cluster.apply(c.work("p/b", "1", 3, { name: "b" }));
  const { ahead, fixes } = explain(cluster, "a");
  expect(ahead).toEqual({
    tasks: 3,
    workloads: 1,
    first: [{ workload: "b", role: "p/b", count: 3 }],
  });
  expect(fixes[0]?.summary).toBe(
    "Raise the CPU limit of p by 5 cores, to 9 cores, since other waiting work is served first.",
  );
});

test("a fix says whom it costs", () => {
  const costsOf = (at: number) => explain(clusterWith(WAITS[at]!.setup), "a").fixes[0]?.costs;
  expect([4, 5, 7].map(costsOf)).toEqual([
    ["kafka has 1 core less reserved on n1."],
    ["ml/serving is guaranteed 1 core less."],
    ["It moves 1 task of x (other)."],
  ]);
});

test("a running task says why it sits on its node", () => {
  const cluster = clusterWith(
    c.nodes(2, "8"),
    c.reserve("n2", "b", "1"),
    c.work("a", "2"),
    c.work("b", "1"),
  );
  expect(explain(cluster, "a")).toMatchObject({ code: null, fixes: [] });
  expect(explain(cluster, "a", 0).message).toContain(
    "runs on n1. Of the 2 nodes on which it fits, this is still the choice",
  );
  expect(explain(cluster, "b", 0).message).toContain("It draws 1 core from reservation r1 for b");
  cluster.apply(on("n1", "x", "4"));
  expect(explain(cluster, "a", 0).message).toContain("it would go to n2, the least full at 13%");
  cluster.apply(c.nodeState("n1", "cordoned"));
  expect(explain(cluster, "a", 0).message).toContain("as the node is cordoned");
});

describe("moveTask", () => {
  const move = (node: string) => ({ type: "moveTask" as const, workload: "a", index: 0, node });

  test("moves a task only to where it could start", () => {
    const cluster = clusterWith(
      c.nodes(2, "4"),
      c.node("tiny", "1"),
      c.work("a", "2", 1, { node: "n1" }),
    );
    expect(cluster.refusalOf(move("tiny"))?.message).toBe(
      "Task 0 of a cannot go to tiny, which is short of 1 core.",
    );
    expect(cluster.apply(move("n2")).effects.moved).toHaveLength(1);
    expect(cluster.nodesOf("a")).toEqual(["n2"]);
  });

  test("cannot take a role past its limit by leaving its reservation idle", () => {
    const cluster = clusterWith(
      c.nodes(2, "4"),
      c.reserve("n1", "a", "2"),
      c.limit("a", "2"),
      c.work("a", "2"),
    );
    expect(cluster.refusalOf(move("n2"))?.code).toBe("quota-limit");
  });
});

describe("how many fit", () => {
  const cluster = () => clusterWith(c.nodes(4, "7"), c.limit("a", "30"), c.work("b", "1", 0));

  test("gives both bounds, and what stops the next", () => {
    expect(fit(cluster(), { role: "a", requests: { cpu: 2 }, count: 20 })).toMatchObject({
      message: "12 fit: quota allows 15, nodes allow 12.",
      next: { code: "fragmented" },
    });
    expect(fit(cluster(), { workload: "b", count: 28 }).message).toBe("All 28 fit.");
    expect(fit(cluster(), { workload: "b", count: 29 }).message).toBe(
      "28 fit: no limit applies, nodes allow 28.",
    );
  });

  test("says where free room is owed", () => {
    const owing = clusterWith(c.node("n1", "20"), c.guarantee("g", "10"));
    expect(fit(owing, { requests: { cpu: 1 }, count: 20 }).message).toBe(
      "10 fit: no limit applies, nodes allow 10, as their free room is owed to guarantees.",
    );
  });

  test("takes a workload with other fields as new work", () => {
    const daemons = cluster();
    daemons.apply(c.work("d", "1", 1, { replicas: "everyNode" }));
    expect(fit(daemons, { workload: "d", role: "a", count: 99 }).fit).toBe(24);
    const containers = [{ name: "main", requests: { cpu: 3 } }];
    expect(fit(daemons, { workload: "b", requests: {}, containers, count: 99 }).fit).toBe(8);
  });

  test("counts partitions in whole sets, and their primaries against quota", () => {
    const work = { role: "a", requests: { cpu: 1 }, partitions: 3, primaryRequests: { cpu: 5 } };
    expect(() => fit(cluster(), { ...work, count: 10 })).toThrow("a multiple of 3, such as 12.");
    const roomy = clusterWith(c.node("n1", "99"), c.limit("a", "18"));
    const answer = fit(roomy, { ...work, count: 9 });
    expect(answer.fit).toBeLessThan(9);
    expect(answer).toMatchObject({ quotaAllows: answer.fit, nodesAllow: 9 });
  });

  test.each([false, true])("under a limit, with quotaCountsPending %s", (quotaCountsPending) => {
    const limited = cluster();
    limited.apply(c.settings({ quotaCountsPending }), c.limit("a", "5"));
    expect(fit(limited, { workload: "b", role: "a", count: 20 })).toMatchObject({
      message: "5 fit: quota allows 5, nodes allow all 20.",
      next: { code: "quota-limit" },
    });
  });
});

test.for([
  ["enlarges a node", { replicas: "everyNode" }],
  ["adds one like it", { constraint: "rack == a" }],
] as const)("a fix that %s gives it no label that was removed", ([, rules]) => {
  const cluster = clusterWith(
    { type: "putNodeType", name: "small", labels: { hdd: "y", rack: "a" } },
    c.node("n1", "1", { nodeType: "small" }),
    { type: "labelNode", node: "n1", remove: ["hdd"] },
    c.work("a", "2", 1, rules),
  );
  const { commands } = explain(cluster, "a").fixes[0]!;
  const { state } = cluster.preview([...commands]);
  const home = state.workloads.get("a")!.slots[0]!.node!;
  expect(state.nodes.get(home)!.record.labels).toEqual({ rack: "a" });
});
