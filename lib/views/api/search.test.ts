import { expect, test } from "vitest";
import type { ClusterState } from "@/lib/engine/state";
import { clusterWith } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import { seenBy } from "../seen";
import { searchOf, searchQuerySchema } from "./search";

const { state } = clusterWith(
  c.nodes(12, "8"),
  c.node("API-host", "8"),
  c.limit("org", "9"),
  c.limit("org/api", "4"),
  c.work("org/api", "1", 2, { name: "api" }),
  c.work("org/rival", "1", 1, { name: "rapids" }),
  c.work("org", "1", 1, { name: "apiary" }),
);

const search = (query: object, seen: ClusterState = state) =>
  searchOf(seen, [seen], searchQuerySchema.parse(query));
const names = (...given: Parameters<typeof search>) =>
  search(...given).items.map(({ name }) => name);

test("exact matches come first, then prefixes, starts of words and any other part", () => {
  expect(search({ q: " Api " }).items.map(({ name, match }) => [name, match])).toEqual([
    ["api", "exact"],
    ["apiary", "prefix"],
    ["API-host", "prefix"],
    ["org/api", "word"],
    ["rapids", "part"],
  ]);
});

test("every word must be there, in any order, and none is a pattern", () => {
  expect(names({ q: "host api" })).toEqual(["API-host"]);
  expect(names({ q: "a.i" })).toEqual([]);
});

test("a cluster is found by its id or its name", () => {
  const named = { ...state, cluster: { ...state.cluster, name: "Frankfurt" } };
  for (const q of ["test", "frank"]) expect(names({ q }, named)).toEqual(["test"]);
});

test("it gives the best of one kind, and counts the rest", () => {
  const query = { q: "n", kind: "node", limit: "3" };
  expect([names(query), search(query).total]).toEqual([["n1", "n2", "n3"], 12]);
});

test("a subtree grant neither finds nor counts another team's names", () => {
  const seen = seenBy(state, ["org/api"]);
  expect(names({ q: "api" }, seen)).toEqual(["api", "API-host", "org/api"]);
  expect(search({ q: "rival" }, seen)).toEqual({ items: [], total: 0 });
  expect(search({ kind: "role" }, seen).items).toMatchObject([
    { name: "org", record: undefined },
    { name: "org/api", record: { path: "org/api" } },
  ]);
});
