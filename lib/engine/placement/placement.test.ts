import { describe, expect, test } from "vitest";
import { publicAmounts } from "@/lib/model/amounts";
import { consumed, nodeAccount, roleAccount } from "../read";
import { clusterWith, type TestCluster } from "../testing/cluster";
import {
  amend,
  finish,
  guarantee,
  limit,
  node,
  nodes,
  nodeState,
  ports,
  quota,
  remove,
  reserve,
  scale,
  settings,
  work,
} from "../testing/commands";

const usedOf = ({ state }: TestCluster, id: string) =>
  publicAmounts(state.reservations.get(id)!.used);
const coresOn = ({ state }: TestCluster, name: string) =>
  nodeAccount(state.nodes.get(name)!, "cpu").requested / 1e6;

describe("quotas", () => {
  test("a parent at its limit runs nothing more when an idle child is given a guarantee", () => {
    const cluster = clusterWith(node("n", "20"), limit("p", "10"), work("p/busy", "1", 15));
    cluster.apply(guarantee("p/idle", "4"));
    expect(cluster.running).toEqual({ "p/busy": 10 });
    cluster.apply(work("p/idle", "1", 4));
    expect(cluster.running).toEqual({ "p/busy": 10, "p/idle": 0 });
  });

  test("what a sibling frees under that limit is held for the child", () => {
    const cluster = clusterWith(node("n", "20"), limit("p", "10"), work("p/busy", "1", 15));
    cluster.apply(guarantee("p/idle", "4"), finish("p/busy", 0), finish("p/busy", 1));
    expect(cluster.running).toEqual({ "p/busy": 8 });
    cluster.apply(work("p/idle", "1", 4));
    expect(cluster.running).toEqual({ "p/busy": 8, "p/idle": 2 });
  });

  test("a role whose reserved node goes down restarts elsewhere within the same quota", () => {
    const cluster = clusterWith(
      nodes(2, "4"),
      reserve("n2", "db", "4"),
      quota("db", "4"),
      work("db", "2", 3),
    );
    expect(cluster.nodesOf("db")).toEqual(["n2", "n2", null]);
    cluster.apply(nodeState("n2", "down"));
    expect(cluster.nodesOf("db")).toEqual(["n1", "n1", null]);
    expect(consumed(roleAccount(cluster.state.roles.get("db"), "cpu"))).toBe(4e6);
  });

  test("a guarantee met from a parent's reservation frees the room that was held for it", () => {
    const cluster = clusterWith(
      node("n", "6/4"),
      reserve("n", "p", "2"),
      guarantee("p/a", "2"),
      guarantee("other", "/1"),
    );
    cluster.apply(work("other", "4/1"));
    expect(cluster.running).toEqual({ other: 0 });
    cluster.apply(work("p/a", "2"));
    expect(cluster.running).toEqual({ other: 1, "p/a": 1 });
  });

  test("where pending tasks count, a lowered limit holds back nothing that was admitted", () => {
    const cluster = clusterWith(
      settings({ quotaCountsPending: true }),
      limit("a", "4"),
      work("a", "1", 4),
    );
    cluster.apply(limit("a", "1"), node("n", "8"));
    expect(cluster.running).toEqual({ a: 4 });
  });
});

describe("order", () => {
  test("earlier submissions go first, and one that cannot be placed blocks nothing", () => {
    const jobs = Object.entries({ z: "3", huge: "9", y: "2", x: "1", w: "1" });
    const cluster = clusterWith(
      node("n", "4"),
      jobs.map(([name, cpu]) => work("a", cpu, 1, { name })),
    );
    expect(cluster.running).toEqual({ z: 1, huge: 0, y: 0, x: 1, w: 0 });
  });

  test("a task that is sent back keeps its turn", () => {
    const cluster = clusterWith(
      node("n1", "1"),
      work("a", "1", 1, { name: "old" }),
      work("a", "1", 1, { name: "new" }),
    );
    cluster.apply(nodeState("n1", "down"), node("n2", "1"));
    expect(cluster.running).toEqual({ old: 1, new: 0 });
  });

  test("waiting work starts by itself when room appears", () => {
    const cluster = clusterWith(node("n", "2"), work("a", "2"), work("b", "2"));
    expect(cluster.apply(remove("a")).effects.started).toEqual([
      { workload: "b", role: "b", count: 1 },
    ]);
  });
});

describe("fit", () => {
  test("reservations are drawn on deepest role first, then oldest first", () => {
    const reservations = ["a", "a/b", "a", "a/b"].map((role) => reserve("n", role, "2"));
    const cluster = clusterWith(node("n", "10"), reservations, work("a/b", "5"));
    expect(["r1", "r2", "r3", "r4"].map((id) => usedOf(cluster, id).cpu)).toEqual([
      1,
      2,
      undefined,
      2,
    ]);
  });

  test("a node that has shrunk under a reservation is not overdrawn", () => {
    const cluster = clusterWith(node("n", "4"), reserve("n", "a", "4"));
    cluster.apply(node("n", "2"), work("a", "1", 4));
    expect(cluster.running).toEqual({ a: 2 });
  });

  test.each([
    [["*"], ["open", "open", null, null]],
    [["a"], ["reserved", "reserved", null, null]],
    [
      ["*", "a"],
      ["reserved", "reserved", "open", "open"],
    ],
  ])("acceptedRoles %j", (acceptedRoles, expected) => {
    const cluster = clusterWith(
      node("open", "2"),
      node("reserved", "2"),
      reserve("reserved", "a", "2"),
    );
    cluster.apply(work("a", "1", 4, { acceptedRoles }));
    expect(cluster.nodesOf("a")).toEqual(expected);
  });

  test("a port must be offered, free, and not reserved for another", () => {
    const cluster = clusterWith(
      [...nodes(3, "4"), node("n4", "4", { ports: ports(80) })],
      [
        reserve("n1", "other", "", { ports: ports(8000) }),
        reserve("n3", "a", "", { ports: ports(8000) }),
      ],
      work("a", "1", 3, { ports: ports(8000) }),
    );
    expect(cluster.nodesOf("a")).toEqual(["n3", "n2", null]);
  });

  test("a resource that a node does not list is 0, or unlimited as a load metric", () => {
    const cluster = clusterWith(
      node("listed", { queue: 5 }),
      node("silent", "1"),
      work("a", { queue: 5 }, 3),
    );
    expect(cluster.nodesOf("a")).toEqual(["listed", null, null]);
    cluster.apply(settings({ loadMetrics: ["queue"] }));
    expect(cluster.nodesOf("a")).toEqual(["listed", "silent", "silent"]);
  });
});

describe("shared processes", () => {
  const member = (name: string, more = {}) => work("a", "2", 1, { name, process: "p", ...more });

  test("the charge and its draws pass to the first guest, and end with the last", () => {
    const cluster = clusterWith(
      node("n", "2"),
      reserve("n", "a", "2"),
      ["host", "z", "y"].map((name) => member(name)),
    );
    cluster.apply(remove("host"));
    expect([cluster.tasks("y")[0]!.guest, cluster.tasks("z")[0]!.guest]).toEqual([false, true]);
    expect([coresOn(cluster, "n"), usedOf(cluster, "r1")]).toEqual([2, { cpu: 2 }]);
    cluster.apply(remove("y"), remove("z"));
    expect([coresOn(cluster, "n"), usedOf(cluster, "r1")]).toEqual([0, {}]);
  });

  test("limits do not tell processes apart, while role and size do", () => {
    const cluster = clusterWith(
      node("n", "20"),
      member("one"),
      member("two", { limits: { cpu: 4 } }),
    );
    expect(coresOn(cluster, "n")).toBe(2);
    cluster.apply(member("larger", { requests: { cpu: 3 } }), member("foreign", { role: "b" }));
    expect(coresOn(cluster, "n")).toBe(7);
  });

  test("a task that could not start the process joins once another has", () => {
    const cluster = clusterWith(
      node("n", "2"),
      member("first", { acceptedRoles: ["a"] }),
      member("second"),
    );
    expect(cluster.running).toEqual({ first: 1, second: 1 });
  });
});

describe("choice of node", () => {
  test("spread takes the node whose fullest resource is least used, then the name", () => {
    const cluster = clusterWith(node("b", "4/100"), node("a", "8/100"), work("w", "2/10", 3));
    expect(cluster.nodesOf("w")).toEqual(["a", "b", "a"]);
    cluster.apply(work("hog", "/70", 1, { node: "a" }), scale("w", 4));
    expect(cluster.nodesOf("w").at(-1)).toBe("b");
  });

  test("pack fills a node before it opens another", () => {
    const cluster = clusterWith(
      settings({ strategy: "pack" }),
      nodes(3, "4/4"),
      work("w", "2/2", 3),
    );
    expect(cluster.nodesOf("w")).toEqual(["n1", "n1", "n2"]);
  });

  test("pack leaves a GPU node its CPU", () => {
    const cluster = clusterWith(
      [settings({ strategy: "pack" }), node("a-gpu", { cpu: 4, gpu: 1 }), node("b-plain", "4")],
      [work("r", "4", 1, { name: "batch" }), work("r", { cpu: 4, gpu: 1 }, 1, { name: "train" })],
    );
    expect([cluster.nodesOf("batch"), cluster.nodesOf("train")]).toEqual([["b-plain"], ["a-gpu"]]);
  });
});

test("a reservation that is handed to another role starts what waited there", () => {
  const cluster = clusterWith(node("n", "4"), reserve("n", "db", "4"), work("web", "4"));
  expect(cluster.nodesOf("web")).toEqual([null]);
  cluster.apply(amend("r1", { role: "web" }));
  expect(cluster.nodesOf("web")).toEqual(["n"]);
});

test("a setting that touches no node can start what waited", () => {
  const cluster = clusterWith(node("n", "8"), limit("web", "2"), work("web", "1", 4));
  expect(cluster.running).toEqual({ web: 2 });
  cluster.apply(settings({ quotaCountsPending: true }));
  expect(cluster.running).toEqual({ web: 4 });
});
