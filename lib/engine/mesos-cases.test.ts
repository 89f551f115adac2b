/**
 * Known answers from Apache Mesos 1.11's allocator and sorter tests, and from the paper on dominant
 * resource fairness (Ghodsi et al., NSDI 2011). Each workload is named after its role.
 */
import { describe, expect, test } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { publicAmounts } from "@/lib/model/amounts";
import { clusterWith, TestCluster } from "./testing/cluster";
import { guarantee, limit, node, quota, reserve, weight, work } from "./testing/commands";

const ENDLESS = 50;
const endless = (size: string, ...roles: string[]) =>
  roles.map((role) => work(role, size, ENDLESS));
const each = (count: number, size: string) => Array<string>(count).fill(size);
const FORCED = { force: true };

interface Case {
  name: string;
  /** "r:2/1024 + 1/512" is a node with 2/1024 reserved for r, and 1/512 more. */
  nodes: string[];
  policy?: CommandInput[];
  /** Placed before `policy` is set. */
  earlier?: CommandInput[];
  demand: CommandInput[];
  running: Record<string, number>;
}

function nodeWithPools(name: string, written: string) {
  const pools = written.split(" + ").map((pool) => pool.split(":").reverse() as [string, string?]);
  const total = (at: number) => pools.reduce((sum, [size]) => sum + Number(size.split("/")[at]), 0);
  return [
    node(name, `${total(0)}/${total(1)}`),
    ...pools.flatMap(([size, role]) => (role ? [reserve(name, role, size)] : [])),
  ];
}

function run({ nodes, earlier = [], policy = [], demand }: Omit<Case, "name" | "running">) {
  const cluster = clusterWith(
    ...nodes.map((pools, at) => nodeWithPools(`n${at + 1}`, pools)),
    earlier,
  );
  cluster.apply(policy, demand);
  return cluster;
}

const SPARK = [weight("low", 1), weight("medium", 2), weight("high", 3)];
const ANCESTORS = ["a:1/512", "2/1024 + a/b:4/2048"];
const OVER_RESERVED = ["q1:2/2048", "1/1024"];
const TWO_QUOTAS = [quota("q1", "1/1024", FORCED), quota("q2", "1/1024")];

// prettier-ignore
const CASES: Case[] = [
  { name: "dominant shares are equalised", nodes: ["9/18432"],
    demand: [...endless("1/4096", "A"), ...endless("3/1024", "B")], running: { A: 3, B: 2 } },
  { name: "sharing is no worse than an equal split", nodes: ["30/30"],
    demand: [...endless("1/3", "A"), ...endless("1/1", "B")], running: { A: 5, B: 15 } },
  { name: "equal weights", nodes: each(6, "2/1024"),
    demand: endless("2/1024", "r1", "r2"), running: { r1: 3, r2: 3 } },
  { name: "weights 1 and 2", nodes: each(6, "2/1024"), policy: [weight("r2", 2)],
    demand: endless("2/1024", "r1", "r2"), running: { r1: 2, r2: 4 } },
  { name: "weights 1, 2 and 3", nodes: each(6, "2/1024"), policy: [weight("r2", 2), weight("r3", 3)],
    demand: endless("2/1024", "r1", "r2", "r3"), running: { r1: 1, r2: 2, r3: 3 } },
  { name: "three weighted Spark roles", nodes: each(3, "4/8192"), policy: SPARK,
    demand: endless("1/512", "low", "medium", "high"), running: { low: 2, medium: 4, high: 6 } },
  { name: "what one role does not want goes to the others by weight", nodes: each(3, "4/8192"), policy: SPARK,
    demand: [...endless("1/512", "low", "medium"), work("high", "1/512", 3)], running: { low: 3, medium: 6, high: 3 } },
  { name: "a quota caps the heaviest role, and a tie goes to fewer tasks", nodes: each(3, "4/8192"),
    policy: [...SPARK, quota("high", "2/4096")],
    demand: endless("1/512", "low", "medium", "high"), running: { low: 4, medium: 6, high: 2 } },
  { name: "subtrees share first", nodes: each(3, "4/2048"),
    demand: endless("1/512", "a/b", "a/c", "d/e"), running: { "a/b": 3, "a/c": 3, "d/e": 6 } },
  { name: "a reservation is for its role alone", nodes: ["r1:2/1024", "r2:2/1024 + 1/1024", "r3:1/1024"],
    earlier: endless("1/512", "r1"), demand: endless("1/512", "r2"), running: { r1: 3, r2: 2 } },
  { name: "a descendant uses every ancestor's reservation", nodes: ANCESTORS,
    demand: endless("1/512", "a/b/c"), running: { "a/b/c": 7 } },
  { name: "an ancestor does not use a descendant's", nodes: ANCESTORS,
    demand: endless("1/512", "a"), running: { a: 3 } },
  { name: "a name that merely starts alike is no descendant", nodes: ANCESTORS,
    demand: endless("1/512", "ab"), running: { ab: 2 } },
  { name: "reserved use counts in the share", nodes: ["1/512 + r1:100/1024", "2/512", "2/512"],
    earlier: [work("r1", "101/1536", 1, { name: "filler" })],
    demand: endless("1/256", "r1", "r2"), running: { filler: 1, r1: 0, r2: 4 } },
  { name: "a guarantee is served first", nodes: each(2, "1/512"), policy: [quota("q", "2/1024")],
    demand: endless("1/512", "n", "q"), running: { q: 2, n: 0 } },
  { name: "an idle guarantee holds the only node", nodes: ["2/1024"], policy: [quota("q", "2/1024")],
    demand: endless("1/512", "n"), running: { n: 0 } },
  { name: "an idle guarantee holds no more than its amount", nodes: each(2, "2/1024"), policy: [quota("q", "2/1024")],
    demand: endless("1/512", "n"), running: { n: 2 } },
  { name: "a limit of zero", nodes: ["2/1024"], policy: [limit("*", "0/0")],
    demand: endless("1/512", "*", "n"), running: { "*": 0, n: 2 } },
  { name: "a limit with no guarantee", nodes: each(2, "2/1024"), policy: [limit("*", "1/512")],
    demand: endless("1/512", "*", "n"), running: { "*": 1, n: 3 } },
  { name: "a role at its quota gets no more, however small its share", nodes: each(2, "1/512"),
    policy: [quota("q", "0.25/128")], demand: endless("0.25/128", "q", "n"), running: { q: 1, n: 7 } },
  { name: "a role's own guarantee ignores what others are owed", nodes: ["2/2048"],
    policy: [quota("q1", "1/1024", FORCED), quota("q2", "2/2048", FORCED)],
    demand: endless("1/1024", "q2"), running: { q2: 2 } },
  { name: "an idle reservation counts towards the quota", nodes: ["q:1/1024", "1/1024"], policy: [quota("q", "1/1024")],
    demand: endless("1/1024", "q"), running: { q: 1 } },
  { name: "one role's surplus reservation backs no other's guarantee", nodes: OVER_RESERVED, policy: TWO_QUOTAS,
    demand: endless("1/1024", "n"), running: { n: 0 } },
  { name: "the same, with a node to spare", nodes: [...OVER_RESERVED, "1/1024"], policy: TWO_QUOTAS,
    demand: endless("1/1024", "n"), running: { n: 1 } },
  { name: "a role runs past its limit on its own reservation", nodes: OVER_RESERVED, policy: TWO_QUOTAS,
    demand: endless("1/1024", "q1"), running: { q1: 2 } },
  { name: "a reservation is usable while the rest is held", nodes: ["2/2048 + n:2/2048"], policy: [quota("q", "2/2048")],
    demand: endless("1/1024", "n"), running: { n: 2 } },
  { name: "a child's idle reservation uses up its parent's quota", nodes: ["a/b:1/100", "10/1000"],
    policy: [quota("a", "2/200")], demand: endless("1/100", "a"), running: { a: 1 } },
  { name: "a parent's limit stops its child, unlike in Mesos", nodes: each(2, "1/1024"), earlier: [work("a/b", "1/1024")],
    policy: [quota("a", "1/1024")], demand: endless("1/1024", "a", "a/b"), running: { a: 0, "a/b": 1 } },
  { name: "a guarantee of CPU does not take another's memory", nodes: each(2, "1/1024"),
    policy: [quota("q1", "2"), quota("q2", "/1024")], demand: endless("1/1024", "q1"), running: { q1: 1 } },
  { name: "a free node goes to the lower share", nodes: each(2, "1/512"), earlier: [work("q", "1/512")],
    demand: endless("1/512", "q", "n"), running: { q: 1, n: 1 } },
  { name: "or to the unmet guarantee", nodes: each(2, "1/512"), earlier: [work("q", "1/512")], policy: [quota("q", "2/1024")],
    demand: endless("1/512", "q", "n"), running: { q: 2, n: 0 } },
  { name: "part of a parent's limit is held for its idle child", nodes: ["20/20480"],
    policy: [quota("p", "10"), guarantee("p/c", "4")], demand: endless("1/1", "p/d"), running: { "p/d": 6 } },
  { name: "a child's guarantee is held though its parent has none", nodes: ["20/20480"], policy: [guarantee("p/c", "4")],
    demand: endless("1/1", "n"), running: { n: 16 } },
];

describe.each(["as given", "reversed"])("with the nodes %s", (order) => {
  const ordered = (nodes: string[]) => (order === "reversed" ? nodes.toReversed() : nodes);
  const holderOf = (nodes: string[], pools: string) => `n${ordered(nodes).indexOf(pools) + 1}`;

  test.each(CASES)("$name", ({ nodes, running, ...rest }) => {
    expect(run({ nodes: ordered(nodes), ...rest }).running).toEqual(running);
  });

  test("a role within its quota runs on its reserved node", () => {
    const nodes = ["q:1/1024", "1/1024"];
    const demand = [work("q", "1/1024", 2)];
    const cluster = run({ nodes: ordered(nodes), policy: [quota("q", "1/1024")], demand });
    expect(cluster.nodesOf("q")).toEqual([holderOf(nodes, "q:1/1024"), null]);
  });
});

test("while the rest is held, a role's tasks come wholly out of its reservation", () => {
  const policy = [quota("q", "2/2048")];
  const { state } = run({ nodes: ["2/2048 + n:2/2048"], policy, demand: endless("1/1024", "n") });
  expect(publicAmounts(state.reservations.get("r1")!.used)).toEqual({ cpu: 2, memory: 2048 });
});

describe("the order in which roles are served", () => {
  /** Gives each role a task that takes nothing but the one port, and sees who gets it next. */
  function orderOf(
    total: string,
    held: Record<string, string>,
    weights: Record<string, number> = {},
  ) {
    const cluster = new TestCluster();
    cluster.apply(
      node("n1", total),
      Object.entries(weights).map(([role, value]) => weight(role, value)),
      Object.entries(held).map(([role, size]) => work(role, size, 1, { name: `held by ${role}` })),
    );
    const [order, left] = [[] as string[], Object.keys(held)];
    while (left.length > 0) {
      const bids = left.map((role) => work(role, "", 1, { ports: [{ begin: 2000, end: 2000 }] }));
      const winner = cluster.preview(bids).effects.started[0]!.role;
      order.push(...left.splice(left.indexOf(winner), 1));
    }
    return order.join(", ");
  }

  // prettier-ignore
  test.each<[string, string, Record<string, string>, Record<string, number>, string]>([
    ["the lowest dominant share first", "100/100", { a: "5/5", b: "6/6", c: "1/1", d: "3/1" }, {}, "c, d, a, b"],
    ["shares are divided by weights", "100/100", { a: "5/5", b: "6/6", c: "4/4", d: "10/20", e: "1/1" },
      { b: 2, d: 10, e: 0.1 }, "d, b, c, a, e"],
    ["a subtree competes as a whole", "100/100", { a: "6/6", "b/c": "4/4", "b/d": "3/3" }, {}, "a, b/d, b/c"],
    ["and is overtaken as a whole", "100/100", { a: "8/8", "b/c": "4/4", "b/d": "3/3" }, {}, "b/d, b/c, a"],
    ["a parent's own work competes with its children", "100/100",
      { "a/x": "10/10", "b/y": "10/10", "b/z": "5/5", b: "4/4" }, { a: 2, b: 3 }, "a/x, b, b/z, b/y"],
    ["0.15 ÷ 3 ties with 0.1 ÷ 2, which it does not in doubles", "100/100",
      { "a/x": "10/10", "b/y": "10/10", "b/z": "5/5" }, { a: 2, b: 3 }, "a/x, b/z, b/y"],
    ["CPU dominates where it is scarce", "10/100", { a: "2/1", b: "1/2" }, {}, "b, a"],
    ["memory dominates where it is scarce", "100/10", { a: "2/1", b: "1/2" }, {}, "a, b"],
  ])("%s", (_, total, held, weights, order) => {
    expect(orderOf(total, held, weights)).toBe(order);
  });
});
