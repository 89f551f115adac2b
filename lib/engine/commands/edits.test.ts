import { describe, expect, test } from "vitest";
import { publicAmounts } from "@/lib/model/amounts";
import { namedRoles, nodeAccount } from "../read";
import { clusterWith, HOUR, START } from "../testing/cluster";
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
  release,
  remove,
  reserve,
  scale,
  settings,
  weight,
  work,
  workload,
} from "../testing/commands";

const NO_EFFECTS = { started: [], stopped: [], moved: [] };
const effect = (workload: string, count: number, role = workload) => [{ workload, role, count }];

describe("nodes", () => {
  test("a put replaces the record, and keeps the state, tasks and reservations", () => {
    const cluster = clusterWith(
      node("n", "8", { labels: { zone: "a" } }),
      reserve("n", "r", "2"),
      work("a", "3", 2),
    );
    cluster.apply(nodeState("n", "cordoned"));
    expect(cluster.apply(node("n", "1")).effects).toEqual(NO_EFFECTS);
    const book = cluster.state.nodes.get("n")!;
    expect([book.record.state, book.record.labels, book.reservations]).toEqual([
      "cordoned",
      {},
      ["r1"],
    ]);
    expect(nodeAccount(book, "cpu")).toMatchObject({
      capacity: 1e6,
      requested: 6e6,
      reserved: 2e6,
    });
  });

  test("labelNode leaves the other labels", () => {
    const cluster = clusterWith(node("n", "1", { labels: { a: "1", b: "2", c: "3" } }));
    cluster.apply({ type: "labelNode", node: "n", set: { a: "9", d: "4" }, remove: ["b"] });
    expect(cluster.state.nodes.get("n")!.record.labels).toEqual({ a: "9", c: "3", d: "4" });
  });

  test.each([
    ["cordoned", ["n1", "n2", "n2"]],
    ["drained", ["n2", "n2", "n2"]],
    ["down", ["n2", "n2", "n2"]],
  ] as const)("a %s node takes no more", (state, expected) => {
    const cluster = clusterWith(nodes(2, "4"), work("a", "1", 2));
    cluster.apply(nodeState("n1", state), scale("a", 3));
    expect(cluster.nodesOf("a")).toEqual(expected);
  });

  test("removing one sends its tasks back and drops its reservations, static ones too", () => {
    const cluster = clusterWith(
      nodes(2, "4"),
      reserve("n1", "a", "2", { kind: "static" }),
      work("a", "2"),
    );
    const { effects, changes } = cluster.apply({ type: "removeNode", node: "n1" });
    expect(effects).toEqual({ ...NO_EFFECTS, moved: effect("a", 1) });
    expect([changes.nodes.remove, changes.reservations.remove]).toEqual([["n1"], ["r1"]]);
  });
});

describe("workloads", () => {
  const running = () => clusterWith(node("n", "8"), work("a", "1", 1));

  test.each([
    { requests: { cpu: 2 } },
    { role: "b" },
    { ports: ports(2000) },
    { acceptedRoles: ["*"] },
    { process: "p" },
  ])("changing %j stops and starts the tasks", (change) => {
    expect(running().apply(work("a", "1", 1, change)).effects).toEqual({
      started: effect("a", 1, change.role),
      stopped: effect("a", 1),
      moved: [],
    });
  });

  test.each([{}, { process: "p" }])(
    "changing only the limits of %j leaves them running",
    (more) => {
      const cluster = clusterWith(node("n", "8"), work("a", "1", 1, more));
      cluster.now += HOUR;
      expect(cluster.apply(work("a", "1", 1, { ...more, limits: { cpu: 3 } })).effects).toEqual(
        NO_EFFECTS,
      );
      expect(cluster.tasks("a")[0]).toMatchObject({
        startedAt: START,
        spec: { limits: { cpu: 3e6 } },
      });
    },
  );

  test("putting the same again rewrites no task", () => {
    expect(running().apply(work("a", "1", 1)).changes.tasks).toEqual({ put: [], remove: [] });
  });

  test("scaling down drops pending tasks first, then the highest indexes", () => {
    const cluster = clusterWith(nodes(4, "1"), work("a", "1", 4));
    cluster.apply(nodeState("n1", "down"));
    cluster.apply(scale("a", 2));
    expect(cluster.tasks("a").map(({ index }) => index)).toEqual([1, 2]);
  });

  test("finishTask lowers replicas, and scaling up takes the lowest free index", () => {
    const cluster = clusterWith(node("n", "8"), work("a", "1", 3));
    expect(cluster.apply(finish("a", 1)).effects.stopped).toEqual(effect("a", 1));
    expect(cluster.state.workloads.get("a")!.record.replicas).toBe(2);
    expect(cluster.apply(scale("a", 4)).changes.tasks.put.map(({ index }) => index)).toEqual([
      1, 3,
    ]);
  });

  test("everyNode follows the active nodes, and waits where it does not fit", () => {
    const cluster = clusterWith(
      node("n1", "2"),
      node("n2", "0.5"),
      workload("d", { replicas: "everyNode", requests: { cpu: 1 } }),
    );
    const pins = () =>
      Object.fromEntries(cluster.tasks("d").map((task) => [task.pinnedTo, task.node !== null]));
    expect(pins()).toEqual({ n1: true, n2: false });
    cluster.apply(nodeState("n1", "cordoned"), nodeState("n2", "cordoned"), node("n3", "2"));
    expect(pins()).toEqual({ n1: true, n3: true });
    const { effects } = cluster.apply(nodeState("n1", "drained"), node("n4", "2"));
    expect(pins()).toEqual({ n3: true, n4: true });
    expect(effects).toEqual({
      started: effect("d", 1, "*"),
      stopped: effect("d", 1, "*"),
      moved: [],
    });
  });

  test("a recorded node is kept past its capacity, a cordon and any limit", () => {
    const cluster = clusterWith(
      node("n", "2"),
      nodeState("n", "cordoned"),
      settings({ quotaCountsPending: true }),
    );
    cluster.apply(limit("a", "1"), work("a", "2", 3, { node: "n" }));
    expect(cluster.nodesOf("a")).toEqual(["n", "n", "n"]);
  });

  test("work that must wait is accepted, with no effects", () => {
    expect(running().apply(work("b", "100")).effects).toEqual(NO_EFFECTS);
  });

  test("effects are listed by workload, and compare only before with after", () => {
    const { effects } = running().apply(
      work("c", "1", 2),
      work("b", "1"),
      work("gone", "1"),
      remove("gone"),
    );
    expect(effects).toEqual({ ...NO_EFFECTS, started: [...effect("b", 1), ...effect("c", 2)] });
  });
});

describe("roles and quotas", () => {
  test("a role exists while anything names it", () => {
    const cluster = clusterWith(
      node("n", "4"),
      work("a/x", "1"),
      weight("b", 2),
      limit("c", "1"),
      reserve("n", "d", "1"),
    );
    const paths = () =>
      namedRoles(cluster.state)
        .map(({ path }) => path)
        .sort();
    expect(paths()).toEqual(["a", "a/x", "b", "c", "d"]);
    cluster.apply(remove("a/x"), weight("b", null), { type: "setQuota", role: "c" }, release("r1"));
    expect(paths()).toEqual([]);
  });

  test("no quota or weight edit evicts anything", () => {
    const cluster = clusterWith(node("n", "4"), work("a", "1", 4));
    const plan = cluster.apply(
      limit("a", "1", { force: true }),
      guarantee("b", "4"),
      weight("b", 100),
      work("b", "1"),
    );
    expect(plan.effects).toEqual(NO_EFFECTS);
  });

  test("quota moves between teams in either order", () => {
    const cluster = clusterWith(node("n", "10"), guarantee("a", "8"), guarantee("b", "2"));
    const move = [guarantee("b", "8"), guarantee("a", "2")];
    expect([cluster.refusalOf(move), cluster.refusalOf(move.toReversed())]).toEqual([
      undefined,
      undefined,
    ]);
    expect(cluster.refusalOf(move[0]!)?.code).toBe("over-guaranteed");
  });

  test("work and its limit shrink together in either order", () => {
    const cluster = clusterWith(node("n", "10"), work("a", "1", 8));
    const shrink = [limit("a", "2"), scale("a", 2)];
    expect([cluster.refusalOf(shrink), cluster.refusalOf(shrink.toReversed())]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("a cluster in breach can be edited towards health without force", () => {
    const cluster = clusterWith(node("n", "10"), work("b", "1", 8));
    cluster.apply(guarantee("a", "30", { force: true }), limit("b", "2", { force: true }));
    expect(cluster.refusalOf(guarantee("a", "20"), limit("b", "3"))).toBeUndefined();
    expect(cluster.refusalOf(guarantee("a", "31"))?.code).toBe("over-guaranteed");
  });

  test("where pending tasks count, work on the role's own reservation is admitted at its limit", () => {
    const cluster = clusterWith(
      settings({ quotaCountsPending: true }),
      node("n", "10"),
      reserve("n", "a", "4"),
      quota("a", "4"),
    );
    expect(cluster.refusalOf(work("a", "1", 4))).toBeUndefined();
    expect(cluster.refusalOf(work("a", "1", 5))?.code).toBe("quota-limit");
  });
});

describe("reservations", () => {
  test("one grows, is released in part, and goes with its last part", () => {
    const cluster = clusterWith(node("n", "8/8"));
    expect(
      cluster.apply(reserve("n", "a", "2/2", { ports: ports(2000, 2002), note: "why" }))
        .createdReservations,
    ).toEqual(["r1"]);
    cluster.apply(
      amend("r1", { resources: { cpu: 8 }, note: null }),
      release("r1", { resources: { cpu: 3 }, ports: ports(2000) }),
    );
    const { record } = cluster.state.reservations.get("r1")!;
    expect([publicAmounts(record.resources), record.ports, record.note]).toEqual([
      { cpu: 5 },
      ports(2001, 2002),
      undefined,
    ]);
    cluster.apply(release("r1", { resources: { cpu: 5 }, ports: ports(2001, 2002) }));
    expect(cluster.state.reservations.size).toBe(0);
    expect(cluster.apply(reserve("n", "a", "1")).createdReservations).toEqual(["r2"]);
  });

  test("a static one changes while its node is drained", () => {
    const cluster = clusterWith(
      node("n", "8"),
      reserve("n", "a", "2", { kind: "static" }),
      work("a", "2"),
    );
    cluster.apply(nodeState("n", "drained"), release("r1"), nodeState("n", "active"));
    expect([cluster.state.reservations.size, cluster.running]).toEqual([0, { a: 1 }]);
  });

  test("its idle clock runs from when its last task left", () => {
    const cluster = clusterWith(node("n", "8"), reserve("n", "a", "2"));
    const idleSince = () => cluster.state.reservations.get("r1")!.record.idleSince;
    expect(idleSince()).toBe(START);
    cluster.apply(work("a", "1"));
    expect(idleSince()).toBeUndefined();
    cluster.now += HOUR;
    cluster.apply(remove("a"));
    expect(idleSince()).toBe(START + HOUR);
  });
});

test("when a workload is sent back, a task that ran starts to wait, and one that waited goes on", () => {
  const cluster = clusterWith(node("n", "2"), work("a", "2", 2));
  const start = cluster.now;
  cluster.now += 1_000;
  cluster.apply(work("a", "3", 2));
  expect(cluster.tasks("a").map(({ submittedAt }) => submittedAt - start)).toEqual([1_000, 0]);
});

test("work from before pods were counted goes on running when it is saved again", () => {
  const cluster = clusterWith(node("n1", "8"), work("web", "1", 3));
  cluster.apply(settings({ countsPods: true }));
  expect(cluster.apply(work("web", "1", 3)).effects).toEqual(NO_EFFECTS);
});
