import { describe, expect, test } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { allotmentsOf, type Scenario } from "./shares";
import { divide } from "./shares-division";
import { clusterWith, type TestCluster } from "./testing/cluster";
import * as make from "./testing/commands";
import { Random } from "./testing/random";

const { guarantee, limit, node, reserve, weight, work } = make;
const CORE = 1_000_000;

/** In cores, by role; a parent's own work is `parent/.`. */
function due({ state }: TestCluster, scenario: Scenario) {
  const entries = allotmentsOf(state, "cpu")
    .slice(1)
    .map(({ claimant: { path, own }, due }) => [
      own ? `${path}/.` : path,
      Math.round(due[scenario]) / CORE,
    ]);
  return Object.fromEntries(entries);
}

describe("divide", () => {
  const claim = (weight: number, floor = 0, ceiling = Infinity) => ({ weight, floor, ceiling });
  test.for([
    ["goes by weight", 60, [claim(1), claim(2), claim(3)], [10, 20, 30]],
    ["passes on what a ceiling leaves", 60, [claim(1), claim(2), claim(3, 0, 15)], [15, 30, 15]],
    ["counts a floor within the share", 60, [claim(1, 5), claim(1)], [30, 30]],
    ["lifts a share to its floor", 60, [claim(1, 40), claim(1), claim(3)], [40, 5, 15]],
    [
      "lets floors that do not fit compete",
      30,
      [claim(1, 40), claim(2, 40), claim(9)],
      [10, 20, 0],
    ],
    ["leaves what nobody wants", 60, [claim(1, 0, 5), claim(1, 0, 7)], [5, 7]],
    ["gives nothing of nothing", 0, [claim(1), claim(2)], [0, 0]],
  ] as const)("%s", ([, pool, claims, parts]) => expect(divide(pool, claims)).toEqual(parts));
});

test("an idle role is due its share when busy, and nothing today", () => {
  const cluster = clusterWith(
    node("n", "60"),
    weight("a", 2),
    work("b", "1", 99),
    work("c", "1", 5),
  );
  expect(due(cluster, "busy")).toEqual({ a: 30, b: 15, c: 15 });
  expect(due(cluster, "today")).toEqual({ a: 0, b: 55, c: 5 });
});

test("weights count among siblings, and a parent's own work as one of them", () => {
  const busy = ["a", "a/x", "b"].map((role) => work(role, "1", 99));
  const cluster = clusterWith(node("n", "80"), weight("a/x", 3), busy);
  expect(due(cluster, "today")).toEqual({ a: 40, "a/.": 10, "a/x": 30, b: 40 });
});

test("idle guarantees and reservations are kept from everyone, also within a limit", () => {
  const cluster = clusterWith(
    node("n", "100"),
    reserve("n", "db", "10"),
    limit("eng", "30"),
    guarantee("eng/idle", "20"),
    work("eng/ci", "1", 99),
    work("web", "1", 99),
  );
  expect(due(cluster, "today")).toEqual({ db: 0, eng: 10, "eng/ci": 10, "eng/idle": 0, web: 60 });
  expect(cluster.running).toEqual({ "eng/ci": 10, web: 60 });
});

test("a cordoned node counts for what still runs on it, and a down one for nothing", () => {
  const cluster = clusterWith(make.nodes(3, "10"), work("a", "1", 6));
  cluster.apply(make.nodeState("n1", "cordoned"), make.nodeState("n2", "down"));
  expect(due(cluster, "busy")).toEqual({ a: 12 });
});

test("a resource without bounds is due without bounds, up to a limit", () => {
  const { state } = clusterWith(
    make.settings({ loadMetrics: ["load"] }),
    node("n", "1"),
    work("a", { load: 2 }),
    limit("b", { load: 5 }),
  );
  expect(
    allotmentsOf(state, "load")
      .slice(1)
      .map((one) => one.due),
  ).toEqual([
    { busy: Infinity, today: 2_000 },
    { busy: 5_000, today: 0 },
  ]);
});

describe("with one resource and unit tasks", () => {
  const ROLES = ["a", "a/x", "a/x/p", "a/x/q", "a/y", "b", "b/x", "b/y", "c"];
  const isAbove = (role: string, other: string) => other.startsWith(`${role}/`);

  /** Undefined if the quotas drawn contradict each other. */
  function randomCluster(seed: number, guaranteesNest: boolean) {
    const random = new Random(seed);
    const commands: CommandInput[] = [node("n", String(random.between(200, 900)))];
    const guaranteed: string[] = [];
    for (const role of ROLES) {
      const mayGuarantee = guaranteesNest || !guaranteed.some((one) => isAbove(one, role));
      const least = mayGuarantee && random.chance(0.3) ? random.between(1, 250) : undefined;
      const most = random.chance(0.3) ? (least ?? 0) + random.between(0, 250) : undefined;
      if (least) guaranteed.push(role);
      const [floor, ceiling] = [least, most].map((cpu) =>
        cpu === undefined ? undefined : { cpu },
      );
      commands.push({ type: "setQuota", role, guarantee: floor, limit: ceiling });
      if (random.chance(0.5)) commands.push(weight(role, random.pick([0.5, 2, 3])));
      if (random.chance(0.65)) commands.push(work(role, "1", random.between(0, 350)));
    }
    const cluster = clusterWith();
    if (cluster.refusalOf(commands)) return [];
    cluster.apply(commands);
    // The root is due the whole pool, wanted or not.
    return allotmentsOf(cluster.state, "cpu").map(({ claimant, due }) => ({
      claimant,
      due: {
        today: claimant.path ? due.today : Math.min(due.today, claimant.stakes.today.ceiling),
      },
    }));
  }

  const seeds = Array.from({ length: 400 }, (_, seed) => seed);

  test("placement gives each role what it is due today, to within rounding", () => {
    let compared = 0;
    for (const seed of seeds) {
      for (const { claimant, due } of randomCluster(seed, false)) {
        // Each level of the tree rounds to whole tasks once more.
        const rounding = claimant.path === "" ? 0 : 2 * claimant.path.split("/").length;
        const gap = Math.abs(claimant.holding - due.today) / CORE;
        expect(gap, `seed ${seed}, role "${claimant.path}"`).toBeLessThanOrEqual(rounding);
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(2_000);
  });

  test("under nested guarantees the totals agree, and both honour each guarantee", () => {
    for (const seed of seeds) {
      for (const { claimant, due } of randomCluster(seed, true)) {
        const { path, holding, stakes } = claimant;
        const least = path === "" ? due.today : stakes.today.floor;
        expect(Math.min(holding, due.today), `seed ${seed}, "${path}"`).toBeGreaterThanOrEqual(
          least,
        );
        if (path === "") expect(holding).toBe(due.today);
      }
    }
  });

  test("a sibling goes first on a parent's guarantee, and so may hold more than it is due", () => {
    const cluster = clusterWith(
      node("n", "20"),
      guarantee("a", "10"),
      guarantee("a/x", "10"),
      ["a/x", "a/y", "b"].map((role) => work(role, "1", 99)),
    );
    expect(due(cluster, "today")).toEqual({ a: 10, "a/x": 10, "a/y": 0, b: 10 });
    expect(cluster.running).toEqual({ "a/x": 10, "a/y": 5, b: 5 });
  });
});
