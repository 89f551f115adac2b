import { describe, expect, test } from "vitest";
import { runToEnd } from "@/lib/model/steps";
import { clusterWith } from "../testing/cluster";
import {
  guarantee,
  limit,
  node,
  nodes,
  nodeState,
  ports,
  reserve,
  scale,
  settings,
  workload,
} from "../testing/commands";
import { balance, movesOf, on, reportOf } from "../testing/rebalancing";
import { verify } from "../verify/plan";

/** So that whatever moves is a repair. */
const noBalancing = settings({ metrics: { cpu: { weight: 0 }, R: { weight: 0 } } });

describe("an overfull node whose task fits nowhere as things stand", () => {
  const cluster = () =>
    clusterWith(
      noBalancing,
      [
        node("N0", { cpu: 5, R: 100 }),
        node("N1", { cpu: 5, R: 100 }),
        node("N2", { cpu: 5, R: 10 }),
      ],
      [on("N0", "X", { cpu: 2, R: 50 }), on("N1", "Y", "2")],
      workload("Z", { requests: { cpu: 2 }, replicas: 3, apart: "nodes" }),
    );
  const shrink = node("N0", { cpu: 3, R: 100 });

  test("has room made for it, in an order that overfills nothing", () => {
    const plan = cluster().apply(shrink, balance());
    expect(movesOf(plan)).toEqual(["Y N1>N2 make-room", "X N0>N1 overfull"]);
    expect(reportOf(plan)).toMatchObject({
      before: { overfullNodes: 1 },
      after: { overfullNodes: 0 },
    });
  });

  test("stays as it is when transient overcommit is prevented", () => {
    const plan = cluster().apply(shrink, settings({ preventTransientOvercommit: true }), balance());
    expect(plan.moves).toEqual([]);
    expect(reportOf(plan).after.overfullNodes).toBe(1);
  });

  test("gets no half of a repair when one move is all that is allowed", () => {
    const plan = cluster().apply(shrink, balance({ maxMoves: 1 }));
    expect(plan.moves).toEqual([]);
    expect(reportOf(plan).stoppedBy).toBe("maxMoves");
  });

  test("fails the audit with its moves in the other order", () => {
    const plan = cluster().preview(shrink, balance());
    const rebalancings = plan.rebalancings.map((one) => ({
      ...one,
      shifts: one.shifts.toReversed(),
    }));
    expect(runToEnd(verify({ ...plan, rebalancings }))).toEqual([
      "node N1: a move of X has taken cpu past its capacity",
    ]);
  });
});

test("the smallest task that ends the excess is the one that leaves", () => {
  const cluster = clusterWith(settings({ metrics: { memory: { weight: 0 } } }), nodes(2, "/4096"), [
    on("n1", "grown", "/2048"),
    on("n1", "large", "/1792"),
    on("n1", "fitting", "/512"),
    on("n1", "small", "/256"),
  ]);
  expect(movesOf(cluster.apply(balance()))).toEqual(["fitting n1>n2 overfull"]);
});

test("a task leaves a node that no longer meets its constraint, or evicts it", () => {
  const ssd = { labels: { disk: "ssd" } };
  const cluster = clusterWith(
    noBalancing,
    node("n1", "4", ssd),
    node("n2", "4"),
    node("n3", "4", ssd),
  );
  cluster.apply(on("n1", "db", "1", { constraint: "disk == ssd" }), on("n2", "web", "1"));
  cluster.apply(
    node("n1", "4"),
    node("n2", "4", { taints: [{ key: "old", effect: "NoSchedule" }] }),
  );
  expect(movesOf(cluster.apply(balance()))).toEqual(["db n1>n3 constraint"]);
  cluster.apply(node("n2", "4", { taints: [{ key: "old", effect: "NoExecute" }] }));
  expect(movesOf(cluster.apply(balance()))).toEqual(["web n2>n1 taint"]);
});

test("a task that holds the port is moved out of the way", () => {
  const cluster = clusterWith(
    noBalancing,
    nodes(3, "4"),
    on("n2", "proxy", "1", { ports: ports(8080) }),
  );
  cluster.apply(on("n1", "web", "1", { ports: ports(8080), constraint: "NodeName == n2" }));
  expect(movesOf(cluster.apply(balance()))).toEqual([
    "proxy n2>n3 make-room",
    "web n1>n2 constraint",
  ]);
});

describe("five replicas over five fault and upgrade domains", () => {
  const POSITIONS = ["00", "11", "22", "33", "44", "01", "12", "23"];
  const machine = (number: number) => {
    const [faultDomain, upgradeDomain] = POSITIONS[number - 1]!;
    return node(`N${number}`, "4", { faultDomain, upgradeDomain });
  };
  /** The replicas start on the nodes given, before the others up to `last` are there. */
  const startingOn = (numbers: number[], last: number) => {
    const cluster = clusterWith(
      noBalancing,
      numbers.map((number) => node(`N${number}`, "4")),
    );
    cluster.apply(workload("db", { requests: { cpu: 1 }, replicas: 5, apart: "domains" }));
    cluster.apply(Array.from({ length: last }, (_, at) => machine(at + 1)));
    return cluster;
  };
  const strict = settings({ faultDomainRule: "maxDifference", upgradeDomainRule: "maxDifference" });

  test.each([
    [[1, 6, 3, 4, 5], "db N6>N2 fault-domain"],
    [[6, 2, 3, 4, 5], "db N6>N1 upgrade-domain"],
  ])("on %j break maximum difference, and are quorum safe", (numbers, move) => {
    const cluster = startingOn(numbers, 6);
    expect(cluster.preview(balance()).moves).toEqual([]);
    expect(movesOf(cluster.apply(strict, balance()))).toEqual([move]);
  });

  test("are held to maximum difference once there are four of them", () => {
    const cluster = startingOn([1, 6, 7, 3, 5], 8);
    expect(cluster.preview(balance()).moves).toEqual([]);
    const { before, after } = reportOf(cluster.apply(scale("db", 4), balance()));
    expect([before.misplacedTasks, after.misplacedTasks]).toEqual([2, 0]);
  });
});

test("a replica leaves a rack that has come to hold too many", () => {
  const inRack = (name: string, rack: string) => node(name, "4", { labels: { rack } });
  const cluster = clusterWith(noBalancing, inRack("n1", "a"), inRack("n2", "b"), inRack("n3", "c"));
  const spread = [{ by: "rack", most: 1 }];
  cluster.apply(workload("db", { requests: { cpu: 1 }, replicas: 2, spread }));
  cluster.apply(inRack("n2", "a"));
  expect(movesOf(cluster.apply(balance()))).toEqual(["db n2>n3 spread"]);
});

test("replicas that share a node are parted, and the primary stays", () => {
  const cluster = clusterWith(noBalancing, nodes(3, "4"));
  cluster.apply(on("n1", "db", "1", { replicas: 3, apart: "nodes", primaryRequests: { cpu: 2 } }));
  expect(movesOf(cluster.apply(balance()))).toEqual(["db n1>n2 same-node", "db n1>n3 same-node"]);
  expect(cluster.nodesOf("db")[0]).toBe("n1");
});

test("an upgrading workload moves only for a repair, and only if that is allowed", () => {
  const cluster = clusterWith(
    nodes(2, "4"),
    on("n1", "web", "1", { replicas: 5, upgrading: true }),
  );
  expect(movesOf(cluster.preview(balance()))).toEqual(["web n1>n2 overfull"]);
  expect(cluster.preview(settings({ allowRepairsDuringUpgrade: false }), balance()).moves).toEqual(
    [],
  );
});

test("a repair uses the buffer only when it must, and only active nodes receive", () => {
  const cluster = clusterWith(
    settings({ metrics: { cpu: { buffer: 0.2, weight: 0 } } }),
    [nodes(4, "100"), nodeState("n1", "cordoned"), nodeState("n4", "cordoned")].flat(),
    [on("n1", "big", "90"), on("n1", "web", "20"), on("n2", "a", "70"), on("n3", "b", "75")],
  );
  expect(movesOf(cluster.preview(balance()))).toEqual(["web n1>n2 overfull"]);
  expect(movesOf(cluster.preview(node("n3", "120"), balance()))).toEqual(["web n1>n3 overfull"]);
});

test("a repair takes no room that is reserved for, or owed to, another role", () => {
  const cluster = clusterWith(
    noBalancing,
    nodes(2, "4"),
    on("n1", "web", "3", { replicas: 2, role: "web" }),
  );
  const movesAfter = (edit: ReturnType<typeof balance>) =>
    cluster.preview(edit, balance()).moves.length;
  expect(movesAfter(reserve("n2", "db", "2"))).toBe(0);
  expect(movesAfter(reserve("n2", "web", "2"))).toBe(1);
  expect(movesAfter(guarantee("db", "3"))).toBe(0);
  expect(movesAfter(guarantee("db", "2"))).toBe(1);
  // A role past its limit consumes no more for having moved.
  expect(movesAfter(limit("web", "1", { force: true }))).toBe(1);
});

test("a shared process leaves an overfull node with all its tasks", () => {
  const cluster = clusterWith(
    noBalancing,
    nodes(2, "4"),
    on("n1", "fixed", "4", { constraint: "NodeName == n1" }),
  );
  cluster.apply(["a", "b"].map((name) => on("n1", name, "2", { process: "host" })));
  expect(movesOf(cluster.apply(balance()))).toEqual(["b n1>n2 overfull", "a n1>n2 overfull"]);
  expect(cluster.state.nodes.get("n2")?.accounts.get("cpu")?.requested).toBe(2_000_000);
});
