import { describe, expect, test } from "vitest";
import { clusterWith, HOUR, hoursIn } from "@/lib/engine/testing/cluster";
import * as make from "@/lib/engine/testing/commands";
import { Random } from "@/lib/engine/testing/random";
import { LIST_TERMS, type ListName, type ListTerms } from "@/lib/model/lists";
import { listBursts } from "./api/burst";
import { listFindings } from "./api/findings";
import { listLimits } from "./api/limits";
import { listNodes } from "./api/nodes";
import { listReservations } from "./api/reservations";
import { listRoles } from "./api/roles";
import { listSchedulers } from "./api/schedulers";
import { listShares } from "./api/shares";
import { listTasks } from "./api/tasks";
import { listUse } from "./api/use";
import { listWorkloads } from "./api/workloads";
import { apiPageOf, type Lister, type Listing } from "./listing";
import { type Filter, filterSchema } from "./query";
import { tablePageOf } from "./select";

const { node, reserve, weight, work } = make;

/** Full of ties, of names that differ only in case or zeros, and of ratios to nothing. */
function awkwardCluster() {
  const random = new Random(7);
  const roles = ["a", "A", "a/x", "a/x/deep", "a/y1", "a/y01", "a-b", "b", "b/x"];
  const names = (stem: string) =>
    [1, 2, 3, 10].flatMap((n) => [`${stem}${n}`, `${stem}0${n}`, `${stem.toUpperCase()}${n}`]);
  const cluster = clusterWith(
    names("n").flatMap((name, at) => [
      node(name, random.pick(["4/64", "8/64"]), at % 3 ? { labels: { zone: `z${at % 2}` } } : {}),
      reserve(name, random.pick(roles), "1", at % 2 ? { expiresAt: hoursIn(99) } : {}),
    ]),
    names("w").map((name, at) =>
      work(roles[at % roles.length]!, random.pick(["1/1", "2", "9"]), random.between(1, 9), {
        name,
        limits: { cpu: 9 },
      }),
    ),
    weight("a/x", 2),
  );
  cluster.apply(node("n1", "0"), node("n2", "0"), make.nodeState("n3", "cordoned"));
  cluster.apply(make.limit("a", "0", { force: true }), make.limit("b", "0", { force: true }));
  cluster.now += 30 * HOUR;
  return cluster;
}

function fullySorted<Row, Item>({ rows, ordering, itemOf }: Listing<Row, Item>) {
  const compare = (one: Row, two: Row) => {
    const [left, right] = [ordering.keyOf(one), ordering.keyOf(two)];
    const at = left.findIndex((member, at) => member !== right[at]);
    if (at < 0 || at >= right.length) return left.length - right.length;
    return (left[at]! < right[at]! ? -1 : 1) * (at === ordering.reversed ? -1 : 1);
  };
  return rows.toSorted(compare).map(itemOf);
}

function paged<Row, Item>(listing: Listing<Row, Item>, limit: number) {
  const items: Item[] = [];
  for (let cursor: string | undefined; items.length <= listing.rows.length;) {
    const page = apiPageOf(listing, { limit, cursor });
    items.push(...page.items);
    if (page.next === null) break;
    cursor = page.next;
  }
  return items;
}

const FILTERS = [
  {},
  { q: "1" },
  { role: "a" },
  { node: "N2" },
  { workload: "w2" },
  { id: "r3" },
  { state: "active" },
  { status: "pending" },
  { status: "running" },
  { finding: "limits-over-capacity" },
  { group: "label:zone" },
  { group: "state", role: "b" },
  { resource: "memory" },
  { fits: '{"resources":{"memory":1}}' },
].map((query) => filterSchema.parse(query));

const LISTERS = {
  nodes: listNodes,
  bursts: listBursts,
  roles: listRoles,
  shares: listShares,
  reservations: listReservations,
  workloads: listWorkloads,
  tasks: listTasks,
  limits: listLimits,
  use: listUse,
  schedulers: listSchedulers,
  findings: listFindings,
} as Record<ListName, Lister<unknown, unknown>>;

function sortsOf(name: ListName) {
  const { sorts = [] }: ListTerms = LIST_TERMS[name];
  return sorts.map((sort) => sort.replace("RESOURCE", "cpu"));
}

const { state, now } = awkwardCluster();

test.for(Object.keys(LISTERS) as ListName[])(
  "%s reads just the parameters that it states",
  (name) => {
    const read = new Set<string | symbol>();
    LISTERS[name](state, new Proxy({}, { get: (_, key) => void read.add(key) }), now);
    const { filters, sorts, groups }: ListTerms = LIST_TERMS[name];
    expect(read).toEqual(new Set([filters, sorts ? "sort" : [], groups ? "group" : []].flat()));
  },
);

test.for(["nodes", "roles", "reservations", "workloads", "tasks"] as const)(
  "each sort that %s states is an order of its own",
  (name) => {
    // CPU is the fullest here, so a column is the same with it and without.
    const orders = sortsOf(name)
      .filter((sort, _, all) => !all.includes(`${sort}.cpu`))
      .map((sort) => {
        const { rows, ordering } = LISTERS[name](state, { sort }, now);
        return JSON.stringify(rows.map(ordering.keyOf));
      });
    expect(new Set(orders).size).toBe(orders.length);
  },
);

test.for(["nodes", "roles", "shares", "reservations", "workloads", "tasks", "findings"] as const)(
  "pages of %s add up to a full sort, by any sort and filter",
  (name) => {
    const list = LISTERS[name];
    expect(list(state, {}, now).rows.length).toBeGreaterThan(8);
    for (const sort of [undefined, ...sortsOf(name).flatMap((column) => [column, `-${column}`])]) {
      for (const filter of FILTERS) {
        const listing = list(state, { ...filter, sort }, now);
        const [whole, asked] = [fullySorted(listing), JSON.stringify({ ...filter, sort })];
        for (const limit of [1, 5]) expect(paged(listing, limit), asked).toEqual(whole);
        const lastPage = tablePageOf(listing.rows, listing.ordering, 99, listing.itemOf);
        expect(lastPage.items, asked).toEqual(whole.slice((lastPage.page - 1) * lastPage.pageSize));
      }
    }
  },
);

describe("known orders and filters", () => {
  const small = clusterWith(
    node("n10", "4", { labels: { zone: "east" } }),
    node("n2", "2"),
    node("N3", "8", { labels: { zone: "west" } }),
    reserve("n2", "db", "2"),
    work("eng/ci", "3", 1, { node: "n10" }),
    work("eng-ops", "1", 2, { node: "N3" }),
    work("eng/big", "99"),
  );
  const nodes = (filter: Filter) =>
    paged(listNodes(small.state, filter), 9).map(({ name }) => name);
  const roles = (filter: Filter) =>
    paged(listRoles(small.state, filter), 9).map(({ path }) => path);

  test("nodes", () => {
    expect(nodes({})).toEqual(["n2", "N3", "n10"]);
    expect(nodes({ sort: "-requested" })).toEqual(["n10", "N3", "n2"]);
    expect(nodes({ group: "label:zone" })).toEqual(["n10", "N3", "n2"]);
    expect(nodes({ q: "ZONE=west" })).toEqual(["N3"]);
    expect(nodes({ role: "eng" })).toEqual(["n10"]);
    expect(nodes({ role: "db" })).toEqual(["n2"]);
    expect(nodes({ fits: { resources: { cpu: 2_000_000 } } })).toEqual(["N3"]);
  });

  test("roles stay a tree", () => {
    expect(roles({})).toEqual(["db", "eng", "eng/big", "eng/ci", "eng-ops"]);
    expect(roles({ sort: "-running" })).toEqual(["eng-ops", "eng", "eng/ci", "eng/big", "db"]);
    expect(roles({ status: "pending" })).toEqual(["eng", "eng/big"]);
    expect(roles({ status: "running" })).toEqual(["eng", "eng/ci", "eng-ops"]);
  });

  test("a filter that names nothing gives no rows", () => {
    expect(listTasks(small.state, { workload: "absent" }).rows).toEqual([]);
  });
});

test("edits between two pages repeat and skip no other row", () => {
  const cluster = clusterWith(make.nodes(4, "1"));
  const page = (cursor?: string) => apiPageOf(listNodes(cluster.state, {}), { limit: 2, cursor });
  const { next } = page();
  cluster.apply({ type: "removeNode", node: "n2" }, node("a", "1"), node("b", "1"));
  expect(page(next!)).toMatchObject({ items: [{ name: "n3" }, { name: "n4" }], next: null });
  expect(() => page("nonsense")).toThrow("This is not the `next` of an earlier reply.");
});
