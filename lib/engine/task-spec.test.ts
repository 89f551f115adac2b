import { expect, test } from "vitest";
import { containerAmountsOf } from "./task-spec";
import { clusterWith } from "./testing/cluster";
import { workload } from "./testing/commands";

type Cores = number | "unlimited" | undefined;

const cpu = (request: Cores, limit?: Cores) => ({
  requests: request === undefined ? undefined : { cpu: request },
  limits: limit === undefined ? undefined : { cpu: limit },
});
const inCores = (amount?: number) => amount && amount / 1e6;

function bookOf(own: object, containers: object[]) {
  const named = containers.map((container, at) => ({ name: `c${at}`, ...container }));
  return clusterWith(workload("w", { ...own, containers: named })).state.workloads.get("w")!;
}

// prettier-ignore
test.each([
  ["a request alone", cpu(1), [], [1, 1, true]],
  ["a limit alone", cpu(undefined, 2), [], [0, 2, true]],
  ["both", cpu(1, 2), [], [1, 2, true]],
  ["neither", {}, [], [undefined, undefined, false]],
  ["a request of zero", cpu(0), [], [0, 0, true]],
  ["an unlimited limit", cpu(1, "unlimited"), [], [1, undefined, false]],
  ["containers, which add up", {}, [cpu(1, 2), cpu(3)], [4, 5, true]],
  ["a container with no limit", {}, [cpu(1, 2), {}], [1, 2, false]],
  ["own amounts over the containers'", cpu(5), [cpu(1, 2), {}], [5, 5, true]],
  ["an own limit over the containers' requests", cpu(undefined, 6), [cpu(1), cpu(2)], [3, 6, true]],
])("request, limit sum and ceiling with %s", (_, own, containers, expected) => {
  const { requests, limits, capped } = bookOf(own, containers).slots[0]!.spec;
  expect([inCores(requests.cpu), inCores(limits.cpu), capped.includes("cpu")]).toEqual(expected);
});

// prettier-ignore
test.each([
  ["by shares", 3, [{ cpuShares: 2 }, { cpuShares: 1 }], [2, 1]],
  ["equally if any lacks shares", 3, [{ cpuShares: 512 }, { cpuShares: 256 }, {}], [1, 1, 1]],
  ["into parts that add up exactly", 1, [{}, {}, {}], [0.333334, 0.333333, 0.333333]],
  ["keeping a container's lower limit", 4, [cpu(undefined, 1), cpu(undefined, 3)], [1, 2]],
])("the CPU limit is split %s", (_, limit, containers, expected) => {
  const parts = containerAmountsOf(bookOf(cpu(undefined, limit), containers).record);
  expect(parts.map(({ limits }) => inCores(limits.cpu))).toEqual(expected);
});
