/** Known answers from Service Fabric's guide to resource governance, and from its placement tests. */
import { describe, expect, test } from "vitest";
import { publicAmounts, toPublic } from "@/lib/model/amounts";
import { clusterCapacity, nodeAccount } from "./read";
import { ceilingsOf, containerAmountsOf } from "./task-spec";
import { clusterWith, type TestCluster } from "./testing/cluster";
import { node, scale, settings, size, workload } from "./testing/commands";

const asks = (name: string, requests: string, more = {}) =>
  workload(name, { requests: size(requests), ...more });

function amountsOf(cluster: TestCluster, name: string) {
  const { spec } = cluster.tasks(name)[0]!;
  const containers = containerAmountsOf(cluster.state.workloads.get(name)!.record);
  return {
    requests: publicAmounts(spec.requests),
    limits: publicAmounts(ceilingsOf(spec)),
    containerLimits: containers.map(({ limits }) => publicAmounts(limits)),
  };
}

function cpuOn({ state }: TestCluster, name: string) {
  const { capacity, requested, limits } = nodeAccount(state.nodes.get(name)!, "cpu");
  return { capacity: capacity / 1e6, requested: requested / 1e6, limits: limits / 1e6 };
}

test("requests fill a node, which still takes an ungoverned service", () => {
  const cluster = clusterWith(node("n", "2"), asks("container", "1"), asks("process", "1"));
  cluster.apply(asks("further", "0.1"), workload("ungoverned"));
  expect(cluster.running).toEqual({ container: 1, process: 1, further: 0, ungoverned: 1 });
  expect(amountsOf(cluster, "container").limits).toEqual({ cpu: 1 });
  expect(amountsOf(cluster, "process").limits).toEqual({ cpu: 1 });
});

test("limits may add up to more than the node has", () => {
  const cluster = clusterWith(
    node("n", "2"),
    asks("container", "1", { limits: { cpu: 2 } }),
    asks("process", "1"),
  );
  expect(cluster.running).toEqual({ container: 1, process: 1 });
  expect(cpuOn(cluster, "n")).toEqual({ capacity: 2, requested: 2, limits: 3 });
});

describe("a package with two code packages, of 512 and 256 shares", () => {
  const service = (own: object, first: object, second = first) =>
    workload("service", {
      ...own,
      containers: [
        { name: "first", cpuShares: 512, ...first },
        { name: "second", cpuShares: 256, ...second },
      ],
    });
  const THIRDS = [
    { cpu: 0.666667, memory: 1024 },
    { cpu: 0.333333, memory: 1024 },
  ];

  test("requests alone are also the limits", () => {
    const requestsOnly = service({ requests: { cpu: 1 } }, { requests: { memory: 1024 } });
    const cluster = clusterWith(node("n", "1/2048"), requestsOnly);
    expect(amountsOf(cluster, "service")).toEqual({
      requests: { cpu: 1, memory: 2048 },
      limits: { cpu: 1, memory: 2048 },
      containerLimits: THIRDS,
    });
    expect(cluster.running).toEqual({ service: 1 });
    expect(clusterWith(node("n", "1/2047"), requestsOnly).running).toEqual({ service: 0 });
  });

  test("limits alone request nothing, and fit on a full node", () => {
    const cluster = clusterWith(node("n", "1/2048"), asks("filler", "1/2048"));
    cluster.apply(service({ limits: { cpu: 1 } }, { limits: { memory: 1024 } }));
    expect(amountsOf(cluster, "service")).toEqual({
      requests: { cpu: 0, memory: 0 },
      limits: { cpu: 1, memory: 2048 },
      containerLimits: THIRDS,
    });
    expect(cluster.running).toEqual({ filler: 1, service: 1 });
  });

  test("requests and limits are summed apart", () => {
    const both = service(
      { requests: { cpu: 1 }, limits: { cpu: 2 } },
      { requests: { memory: 1024 }, limits: { memory: 3072 } },
      { requests: { memory: 2048 }, limits: { memory: 4096 } },
    );
    expect(amountsOf(clusterWith(both), "service")).toEqual({
      requests: { cpu: 1, memory: 3072 },
      limits: { cpu: 2, memory: 7168 },
      containerLimits: [
        { cpu: 1.333333, memory: 3072 },
        { cpu: 0.666667, memory: 4096 },
      ],
    });
  });
});

const TIMES_MANUAL = { percentageAppliesToManual: true };

// prettier-ignore
test.each([
  ["8/16384", "", { cpuPercentage: 0.5, memoryPercentage: 0.7 }, "4/11468.8"],
  ["8/16384", "", {}, "6.4/13107.2"],
  ["8/16384", "4/2048", {}, "4/2048"],
  ["2/1024", "4/2048", {}, "2/1024"],
  ["8/16384", "4/2048", TIMES_MANUAL, "3.2/1638.4"],
  ["2/1024", "4/2048", TIMES_MANUAL, "1.6/819.2"],
  ["2/1024", "4/2048", { detectCapacity: false }, "4/2048"],
  ["2/1024", "", { detectCapacity: false }, "0/0"],
  ["10", "5", {}, "5/0"],
  ["10", "5", TIMES_MANUAL, "4/0"],
  ["1", "", {}, "0.8/0"],
  ["2", "", {}, "1.6/0"],
  ["4", "", {}, "3.2/0"],
  ["16", "", {}, "12.8/0"],
])("a machine of %s with the manual capacity '%s' and %j offers %s", (machine, manual, changed, offered) => {
  const { state } = clusterWith(node("n", manual, { machine: size(machine) }), settings(changed));
  const capacities = ["cpu", "memory"].map((name) => toPublic(name, clusterCapacity(state, name)));
  expect(capacities.join("/")).toBe(offered);
});

test("the smallest requests add up exactly", () => {
  const cluster = clusterWith(
    node("n", "1"),
    asks("a", "0.0001"),
    asks("b", "0.9999"),
    asks("c", "0.0001"),
  );
  expect(cluster.running).toEqual({ a: 1, b: 1, c: 0 });
});

test("two partitions that share a package go to one node, which is charged once", () => {
  const partitions = ["first", "second"].map((name) =>
    asks(name, "2/2014", { process: "package" }),
  );
  const cluster = clusterWith(node("N0", "2/2048"), node("N1", "1/2048"), partitions);
  expect([cluster.nodesOf("first"), cluster.nodesOf("second")]).toEqual([["N0"], ["N0"]]);
  expect(cpuOn(cluster, "N0")).toEqual({ capacity: 2, requested: 2, limits: 2 });
});

test("a package waits when its CPU fits and its memory does not", () => {
  const cluster = clusterWith(node("n", "2/1024"), asks("a", "1/1024"), asks("b", "1/1024"));
  expect(cluster.running).toEqual({ a: 1, b: 0 });
});

test("a shared package grows at no cost, and a capacity of zero is real", () => {
  const cluster = clusterWith(
    [node("N0", "5/2048"), node("N1", "2/4096"), node("N2", "0/50000"), node("N3", "20/0")],
    [asks("A", "4/2048", { process: "A" }), asks("B", "1/4096")],
  );
  cluster.apply(scale("A", 2), scale("B", 2));
  expect(cluster.nodesOf("A")).toEqual(["N0", "N0"]);
  expect(cluster.nodesOf("B")).toEqual(["N1", null]);
  expect(cpuOn(cluster, "N0")).toMatchObject({ requested: 4 });
});
