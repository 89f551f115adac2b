import { expect, test } from "vitest";
import { accessTo, TRUSTED } from "@/lib/access/access";
import { clusterWith } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import type { Grant } from "@/lib/model/grants";
import { searchOf } from "@/lib/views/api/search";
import { shellView } from "@/lib/views/pages/shell";
import { seenBy } from "@/lib/views/seen";
import { entriesFor } from "./entries";
import { readVerb } from "./record-actions";

const { state } = clusterWith(
  c.node("n1", "8"),
  c.limit("eng", "4"),
  c.work("eng/ci", "1", 1, { name: "builds" }),
  c.work("ops", "1", 1, { name: "backups" }),
);

function entries(text: string, ...grants: Omit<Grant, "cluster">[]) {
  const own = grants.map((grant) => ({ ...grant, cluster: "test" }));
  const caller = { ...TRUSTED, admin: grants.length === 0, grants: own };
  const access = accessTo(caller, "test");
  const seen = seenBy(state, access.sight);
  const ask = (q: string) => searchOf(seen, [], { q, limit: 20 }).items;
  const phrase = readVerb(text);
  const objects = phrase && { ...phrase, isNamed: phrase.name !== "", hits: ask(phrase.name) };
  const scene = { cluster: shellView(seen, [], 0), caller, access };
  return entriesFor(scene, { text, hits: text ? ask(text) : [], total: 0, objects });
}
const labels = (...given: Parameters<typeof entries>) =>
  entries(...given).map(({ label }) => label);

test("a name that begins as a verb does is not taken for one", () => {
  expect(readVerb("edit lab")).toMatchObject({ verb: "edit", name: "lab" });
  expect(readVerb("lab quota")).toMatchObject({ verb: "quota", name: "lab" });
});

test.each([
  ["quota eng", "Set the quota of eng"],
  ["eng quota", "Set the quota of eng"],
  ["edit the quota of eng", "Set the quota of eng"],
  ["wei ci", "Set the weight of eng/ci"],
  ["view as lead of ops", "View as a lead of ops"],
  ["drain n1", "Drain n1"],
  ["edit builds", "Edit builds"],
  ["scale bu", "Scale builds"],
  ["set a quota", "Set a quota"],
  ["new node", "Add a node"],
  ["res", "Reservations"],
  ["audit", "Activity"],
  ["eng", "eng"],
])("%j leads with %j", (text, label) => {
  expect(labels(text)[0]).toBe(label);
});

test("a form that replaces a quota starts from the one in force", () => {
  expect(entries("quota eng")[0]?.target).toMatchObject({
    opens: { form: "quota", props: { role: "eng", quota: { limit: { cpu: 4_000_000 } } } },
  });
});

test("it offers only what the caller may do", () => {
  const [lead, viewer] = [{ level: "lead", role: "eng" }, { level: "viewer" }] as const;
  expect(labels("quota eng", lead)).toEqual([
    "Ask for more quota for eng",
    "Set the quota of eng/ci",
    "Ask for more quota for eng/ci",
  ]);
  expect(labels("scale b", lead, viewer)).toEqual(["Scale builds"]);
  expect(labels("n1", lead)).toEqual(["n1", "Reserve on n1"]);
  expect(labels("view eng", lead)).toEqual([]);
  const actions = entries("", { level: "viewer", role: "eng" }).filter(
    ({ kind }) => kind === "Action",
  );
  expect(actions.map(({ label }) => label)).toEqual([
    "Will it fit?",
    "Switch between light and dark",
  ]);
  expect(labels("import", lead)).toEqual([]);
});
