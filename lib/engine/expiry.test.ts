import { expect, test } from "vitest";
import { nextExpiry } from "./expiry";
import { nodeAccount, roleAccount } from "./read";
import { clusterWith, HOUR, hoursIn, START, type TestCluster } from "./testing/cluster";
import { amend, limit, node, reserve, work } from "./testing/commands";

const until = (hours: number) => ({ expiresAt: hoursIn(hours) });

/** Role a's limit in cores, at each of these hours. */
const limitsAt = (cluster: TestCluster, ...hours: number[]) =>
  hours.map((hour) => roleAccount(cluster.passTo(hour).state.roles.get("a"), "cpu").limit / 1e6);

test("a reservation's tasks stay as unreserved use, and others take its idle part", () => {
  const cluster = clusterWith(
    node("n", "4"),
    reserve("n", "a", "4", until(1)),
    work("a", "1"),
    work("b", "1", 4),
  );
  expect(nextExpiry(cluster.state)).toBe(START + HOUR);
  expect(cluster.passTo(0.5).changes.reservations.remove).toEqual([]);
  const { effects, state } = cluster.passTo(1);
  expect(effects).toEqual({
    started: [{ workload: "b", role: "b", count: 3 }],
    stopped: [],
    moved: [],
  });
  expect(nodeAccount(state.nodes.get("n")!, "cpu")).toMatchObject({
    requested: 4e6,
    reserved: 0,
    drawn: 0,
  });
  expect(nextExpiry(state)).toBe(Infinity);
});

test("an expiry can be put off or cleared", () => {
  const cluster = clusterWith(node("n", "4"), reserve("n", "a", "4", until(1)));
  expect(nextExpiry(cluster.apply(amend("r1", until(5))).state)).toBe(START + 5 * HOUR);
  expect(nextExpiry(cluster.apply(amend("r1", { expiresAt: null })).state)).toBe(Infinity);
});

// prettier-ignore
test.each([
  ["each gives way to the one before it", [limit("a", "1"), limit("a", "2", until(2)), limit("a", "3", until(1))], [3, 2, 1]],
  ["one that lapses under a longer one never returns", [limit("a", "1"), limit("a", "2", until(1)), limit("a", "3", until(2))], [3, 3, 1]],
  ["a lasting one replaces them all", [limit("a", "1"), limit("a", "2", until(1)), limit("a", "3")], [3, 3, 3]],
  ["with none before it, the role has no quota", [limit("a", "2", until(1))], [2, Infinity, Infinity]],
  ["one can be lifted for a while", [limit("a", "1"), limit("a", "", until(2))], [Infinity, Infinity, 1]],
])("stacked quotas: %s", (_, quotas, limits) => {
  expect(limitsAt(clusterWith(quotas), 0, 1, 2)).toEqual(limits);
});

test("quotas that lapsed while nothing ran go together, and evict nothing", () => {
  const cluster = clusterWith(
    node("n", "9"),
    limit("a", "1"),
    limit("a", "2", until(2)),
    limit("a", "3", until(1)),
    work("a", "1", 9),
  );
  expect(limitsAt(cluster, 48)).toEqual([1]);
  expect(cluster.running).toEqual({ a: 3 });
});
