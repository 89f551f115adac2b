import { describe, expect, test } from "vitest";
import type { Settings } from "@/lib/model/settings";
import { clusterWith } from "../testing/cluster";
import { node, nodes, settings, work, workload } from "../testing/commands";
import { balance, defragment, movesOf, on, reportOf, tasksByNode } from "../testing/rebalancing";

const metrics = (metrics: Settings["metrics"]) => settings({ metrics });

describe("thresholds", () => {
  /** Each load is two equal tasks, on a node of its own. */
  const loaded = (resource: string, loads: number[], metric: Settings["metrics"][string]) =>
    clusterWith(
      metrics({ [resource]: metric }),
      nodes(loads.length, { [resource]: 4096 }),
      loads.flatMap((load, at) =>
        load ? on(`n${at + 1}`, `w${at}`, { [resource]: load / 2 }, { replicas: 2 }) : [],
      ),
    );

  test.each([
    ["load", [5, 2], 3, 0, false],
    ["load", [10, 2], 3, 0, true],
    ["load", [6, 2], 3, 0, false],
    ["memory", [1000, 200], 3, 1536, false],
    ["memory", [1536, 200], 3, 1536, false],
    ["memory", [2000, 200], 3, 1536, true],
    ["cpu", [0.9, 0, 0], 1, 1, false],
    ["cpu", [0.9, 0, 0], 1, 0, true],
    ["cpu", [0.2, 0.9, 0.2], 5, 0, false],
    ["cpu", [0, 1.1, 0.2], 5, 2, false],
    ["cpu", [0, 1.1, 0.2], 5, 1, true],
    ["cpu", [10, 0], 0, 0, false],
  ])(
    "%s at %j, ratio %d and activity %d: balanced is %s",
    (resource, loads, balancingThreshold, activityThreshold, crossed) => {
      const cluster = loaded(resource, loads, { balancingThreshold, activityThreshold });
      const plan = cluster.preview(balance());
      expect([reportOf(plan).before.resources[0]?.crossed, plan.moves.length > 0]).toEqual([
        crossed,
        crossed,
      ]);
    },
  );

  test("are ignored when forced", () => {
    const cluster = loaded("cpu", [0.9, 0, 0], { activityThreshold: 1 });
    expect(movesOf(cluster.apply(balance({ force: true })))).toEqual(["w0 n1>n2 balance"]);
  });

  test("are reversed for packing, which starts when the loads are even", () => {
    const movesAt = (loads: number[]) =>
      loaded("cpu", loads, { balancingThreshold: 3 }).preview(defragment()).moves.length;
    expect([movesAt([6, 2]), movesAt([10, 2]), movesAt([2, 2, 0])]).toEqual([2, 0, 0]);
  });
});

describe("balancing", () => {
  test("takes the fewest moves to an even load, and none the second time", () => {
    const cluster = clusterWith(nodes(4, "16"), on("n1", "web", "1", { replicas: 12 }));
    expect(cluster.apply(balance()).moves).toHaveLength(9);
    expect(tasksByNode(cluster)).toEqual([3, 3, 3, 3]);
    expect(cluster.apply(balance()).moves).toEqual([]);
  });

  test("evens out hundreds of nodes, moving no task twice", () => {
    const cluster = clusterWith(nodes(100, "16"), work("web", "1", 1200));
    const { moves } = cluster.apply(nodes(300, "16"), balance());
    expect(moves).toHaveLength(800);
    expect(new Set(tasksByNode(cluster))).toEqual(new Set([4]));
  });

  test("stops at the most moves, having begun with the most loaded node", () => {
    const cluster = clusterWith(
      nodes(3, "16"),
      on("n1", "a", "1", { replicas: 6 }),
      on("n2", "b", "1", { replicas: 12 }),
    );
    const plan = cluster.apply(balance({ maxMoves: 2 }));
    expect(movesOf(plan)).toEqual(["b n2>n3 balance", "b n2>n3 balance"]);
    expect(reportOf(plan).stoppedBy).toBe("maxMoves");
  });

  test("loads a node in proportion to its size", () => {
    const cluster = clusterWith(
      node("n1", "8"),
      node("n2", "24"),
      on("n1", "web", "1", { replicas: 8 }),
    );
    cluster.apply(balance());
    expect(tasksByNode(cluster)).toEqual([2, 6]);
  });

  test("evens out the amounts where capacity is unlimited", () => {
    const cluster = clusterWith(settings({ loadMetrics: ["cpu", "memory"] }), nodes(3, {}));
    cluster.apply(on("n1", "web", "1/64", { replicas: 9 }), balance());
    expect(tasksByNode(cluster)).toEqual([3, 3, 3]);
  });

  test("evens out by count the tasks that request nothing, but for those on every node", () => {
    const cluster = clusterWith(nodes(3, "4"), workload("agent", { replicas: "everyNode" }));
    cluster.apply(["a", "b", "c", "d", "e", "f"].map((name) => workload(name)));
    expect(cluster.apply(balance()).moves).toHaveLength(4);
    expect(tasksByNode(cluster)).toEqual([3, 3, 3]);
  });

  test("stays out of the buffer", () => {
    const cluster = clusterWith(
      nodes(2, "100"),
      on("n1", "web", "20", { replicas: 5 }),
      on("n2", "db", "70"),
    );
    expect(cluster.preview(balance()).moves).toHaveLength(1);
    expect(cluster.preview(metrics({ cpu: { buffer: 0.2 } }), balance()).moves).toEqual([]);
  });

  test("follows the weights where two resources pull apart", () => {
    const cluster = clusterWith(nodes(2, "8/8"), on("n1", "web", "2/2", { replicas: 2 }));
    cluster.apply(on("n2", "cache", "/4"));
    expect(cluster.preview(metrics({ cpu: { weight: 10 } }), balance()).moves).not.toEqual([]);
    expect(cluster.preview(metrics({ memory: { weight: 100 } }), balance()).moves).toEqual([]);
  });

  test("leaves what is marked for packing, unless it is named", () => {
    const cluster = clusterWith(
      metrics({ gpu: { defragment: true } }),
      nodes(2, { cpu: 8, gpu: 4 }),
    );
    cluster.apply(on("n1", "train", { cpu: 1, gpu: 1 }, { replicas: 2 }));
    expect(cluster.preview(balance()).moves).toEqual([]);
    expect(cluster.preview(balance({ resources: ["gpu"] })).moves).toHaveLength(1);
    expect(cluster.refusalOf(balance({ resources: ["gup"] }))).toMatchObject({
      field: "resources",
      message: 'The cluster has no resource "gup"; it has cpu, memory and gpu.',
    });
  });
});

describe("defragmenting", () => {
  test("empties three of five nodes in two moves", () => {
    const cluster = clusterWith(
      metrics({ cpu: { defragment: true }, memory: { defragment: true } }),
      [2, 2, 7, 7, 7].map((cpu, at) =>
        node(`N${at}`, `${cpu}/8192`, { upgradeDomain: `u${Math.min(at, 3)}` }),
      ),
      [on("N0", "a", "2/4096"), on("N1", "b", "2/4096")],
      workload("db", { requests: { cpu: 3, memory: 1024 }, replicas: 2, apart: "domains" }),
    );
    expect(cluster.apply(defragment()).moves).toHaveLength(2);
    expect(tasksByNode(cluster)).toEqual([0, 0, 2, 2, 0]);
  });

  test("rearranges the nodes that stay when no node can simply be emptied", () => {
    const cluster = clusterWith(
      nodes(3, "10"),
      [on("n1", "a", "5"), on("n1", "b", "3")],
      [on("n2", "c", "5"), on("n2", "d", "3")],
      on("n3", "e", "4"),
    );
    cluster.apply(defragment());
    expect(tasksByNode(cluster).sort()).toEqual([0, 2, 3]);
  });

  test("takes up a large empty node to free several small ones", () => {
    const cluster = clusterWith(nodes(3, "2"), work("web", "2", 3));
    cluster.apply(node("n4", "8"), defragment());
    expect(tasksByNode(cluster)).toEqual([0, 0, 0, 3]);
  });

  test("packs only what is marked, and moves nothing that frees no node", () => {
    const cluster = clusterWith(
      metrics({ gpu: { defragment: true } }),
      nodes(3, { cpu: 8, gpu: 2 }),
    );
    cluster.apply(work("train", { gpu: 1 }, 3), work("web", "1", 3));
    expect(movesOf(cluster.apply(defragment()))).toEqual([expect.stringMatching(/^train /)]);
  });

  test("uses overbooking only if nothing else empties the node", () => {
    const cluster = clusterWith(
      metrics({ cpu: { overbooking: 0.2 } }),
      nodes(2, "10"),
      work("web", "6", 2),
    );
    expect(cluster.preview(defragment()).moves).toHaveLength(1);
    expect(cluster.preview(metrics({}), defragment()).moves).toEqual([]);
  });

  test("lets waiting work start in the room that it gathers", () => {
    const cluster = clusterWith(nodes(2, "4"), work("web", "2", 2));
    cluster.apply(work("large", "4"));
    expect(cluster.apply(defragment()).effects.started).toMatchObject([{ workload: "large" }]);
  });
});

describe("rebalancing by itself", () => {
  const automatic = settings({ autoRebalance: true });

  test("is part of the plan of an edit that crosses a threshold", () => {
    const cluster = clusterWith(node("n1", "8"), work("web", "1", 4));
    expect(cluster.preview(node("n2", "8")).moves).toEqual([]);
    cluster.apply(automatic);
    expect(movesOf(cluster.preview(node("n2", "8")))).toEqual([
      "web n1>n2 balance",
      "web n1>n2 balance",
    ]);
    expect(
      cluster.preview(node("n2", "8"), metrics({ cpu: { activityThreshold: 4 } })).moves,
    ).toEqual([]);
  });

  test("starts new tasks in the right place, which is no move", () => {
    const cluster = clusterWith(automatic, nodes(3, "4"));
    for (const name of ["a", "b", "c"]) expect(cluster.apply(workload(name)).moves).toEqual([]);
    expect(tasksByNode(cluster)).toEqual([1, 1, 1]);
  });

  test("mends a rule that an edit breaks, whatever the thresholds", () => {
    const cluster = clusterWith(
      automatic,
      metrics({ cpu: { weight: 0 } }),
      nodes(2, "4"),
      work("web", "1"),
    );
    const tainted = node("n1", "4", { taints: [{ key: "old", effect: "NoExecute" }] });
    expect(movesOf(cluster.apply(tainted))).toEqual(["web n1>n2 taint"]);
  });

  test("packs one resource and evens out another, then places what waits, and rests", () => {
    const cluster = clusterWith(nodes(2, { cpu: 8, gpu: 2 }), work("a", { cpu: 1, gpu: 1 }, 2));
    cluster.apply(work("b", { gpu: 2 }));
    const plan = cluster.apply(automatic, metrics({ gpu: { defragment: true } }));
    expect(movesOf(plan)).toEqual(["a n2>n1 defragment"]);
    expect(cluster.running.b).toBe(1);
    expect(cluster.apply(automatic).moves).toEqual([]);
  });

  test("adds nothing to an empty batch, or to one that rebalances", () => {
    const cluster = clusterWith(nodes(2, "8"), on("n1", "web", "1", { replicas: 6 }));
    expect(cluster.apply(automatic, balance({ maxMoves: 1 })).moves).toHaveLength(1);
    expect(cluster.preview().changes.tasks.put).toEqual([]);
  });
});
