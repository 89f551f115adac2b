import { expect, test } from "vitest";
import { limit, node, reserve, work, workload } from "@/lib/engine/testing/commands";
import { hoursIn } from "@/lib/engine/testing/cluster";
import { parseJson } from "@/lib/formats/json";
import { LIMITS } from "@/lib/model/limits";
import { runToEnd } from "@/lib/model/steps";
import { gate } from "@/lib/store/testing/scratch";
import { createCluster } from "./changes";
import { createDraft } from "./drafts";
import { BodyBudget } from "./http/bodies";
import { failureOf } from "./http/failure";
import { RateLimit } from "./http/rate-limit";
import { requireMemory } from "./memory";
import { serviceWith } from "./testing/service";
import { Turns } from "./turns";

const many = <Item>(count: number, item: (at: number) => Item) =>
  Array.from({ length: count }, (_, at) => item(at));
const keys = <Value>(count: number, value: Value, stem = "k") =>
  Object.fromEntries(many(count, (at) => [`${stem}${at}`, value]));

/** The status, and the words after "past the limit of". */
async function replyTo(work: () => unknown) {
  const { status, body } = await (async () => work())().then(() => expect.unreachable(), failureOf);
  return `${status} ${/past the limit of (.*)/i.exec(body.error.message)?.[1]}`;
}

test("a batch past a limit gets 413, and the limit's name", async () => {
  const { change } = await serviceWith(node("n1", "1000"));
  const deepRole = (at: number) => [at, ...many(15, () => "x")].join("/");
  const batches: Record<string, unknown[]> = {
    "50,000 commands in a batch": many(50_001, () => ({})),
    "20,000 values in one command": [node("n", "1", { ports: many(20_000, () => 0) as never })],
    "253 characters": [node("n".repeat(254), "1")],
    "2000 characters": [reserve("n1", "a", "1", { note: "x".repeat(2_001) })],
    "16 levels": [work(`more/${deepRole(0)}`, "1")],
    "1,000,000,000 for one amount": [node("n", "1000000001")],
    "250,000 replicas": [work("a", "1", 1e9)],
    "512 labels": [node("n", "1", { labels: keys(513, "") })],
    "64 containers": [workload("w", { containers: many(65, (at) => ({ name: `c${at}` })) })],
    "256 port ranges": [node("n", "1", { ports: many(257, () => ({ begin: 1, end: 1 })) })],
    "64 resources in a cluster": [node("a", keys(40, 1, "a")), node("b", keys(40, 1, "b"))],
    "16 stacked quotas": many(17, (at) => limit("a", "1", { expiresAt: hoursIn(99 - at) })),
    "256 reservations on a node": many(257, () => reserve("n1", "a", "1")),
    "20,000 roles": many(1_251, (at) => work(deepRole(at), "1", 0)),
    "50,000 nodes": many(LIMITS.nodes, (at) => ({ type: "putNode", name: `m${at}` })),
  };
  for (const [name, commands] of Object.entries(batches)) {
    expect.soft(await replyTo(() => change(commands))).toContain(`413 ${name}`);
  }
});

test("so does a draft, and its place reads as a command's does", async () => {
  const { service } = await serviceWith(node("n1", "1"));
  const steps = [{ kind: "addNodes", like: "n1", count: LIMITS.nodesPerStep + 1 }];
  expect(await createDraft(service, "main", { name: "d", steps }).catch(failureOf)).toMatchObject({
    status: 413,
    body: { error: { message: "steps[0].count: Past the limit of 5,000 nodes in a step." } },
  });
});

test("so does a file", async () => {
  const { upload } = await serviceWith(node("n1", "1"));
  const files = {
    "300,000 rows": `name,cpu\n${"a,1\n".repeat(LIMITS.rowsPerImport + 1)}`,
    "512 columns": `name,cpu\na${",1".repeat(LIMITS.csvColumns)}\n`,
    "524,288 characters": `name,cpu\n${"a".repeat(2 * LIMITS.csvRowCharacters)},1\n`,
    "2,000,000 lines": `name,cpu\n${"\n".repeat(LIMITS.csvLines + 50_000)}a,1\n`,
    "253 characters": `name,cpu\n${"a".repeat(254)},1\n`,
  };
  for (const [name, nodes] of Object.entries(files)) {
    expect.soft(await replyTo(() => upload("main", { nodes }))).toContain(`413 ${name}`);
  }
});

test("JSON is measured before it is parsed, less what is within strings", async () => {
  const parse = (text: string) => runToEnd(parseJson(text, requireMemory));
  expect(await replyTo(() => parse("[".repeat(33)))).toBe("413 32 levels of JSON.");
  expect(await replyTo(() => parse(`[${"0,".repeat(LIMITS.jsonValues)}0]`))).toBe(
    "413 5,000,000 values of JSON.",
  );
  const wide = JSON.stringify(keys(LIMITS.jsonKeysPerObject + 1, { inner: 1 }));
  expect(await replyTo(() => parse(wide))).toBe("413 1,000 keys in one object.");
  const brackets = [`\\"${"[".repeat(99)}\\`, "[".repeat(99)];
  expect(parse(JSON.stringify(brackets))).toEqual(brackets);
  expect(await replyTo(() => requireMemory(2 ** 40))).toMatch(/^413 60% of its [\d,]+ MiB/);
});

test("clusters created at once stop at their limit", async () => {
  const { service, store } = await serviceWith(node("n1", "1"));
  const { versions } = store;
  const others = many(LIMITS.clusters - 3, (at) => ({ id: `${at}`, incarnation: "", revision: 1 }));
  store.versions = async () => [...others, ...(await versions())];
  const results = await Promise.allSettled(
    many(5, (at) => createCluster(service, { id: `c${at}` })),
  );
  const statuses = results.map((result) => ("reason" in result ? result.reason.status : 201));
  expect(statuses.sort()).toEqual([201, 201, 413, 413, 413]);
});

test("too many requests get 429, until time has passed", async () => {
  const rate = new RateLimit();
  many(LIMITS.requestBurst, () => rate.admit(0));
  expect(await replyTo(() => rate.admit(0))).toBe("429 1,000 requests a second.");
  many(LIMITS.requestsPerSecond, () => rate.admit(1_000));
  expect(() => rate.admit(1_000)).toThrow();
});

test("too many waiting writes get 429, until some are done", async () => {
  const [turns, first] = [new Turns(), gate()];
  const waiting = many(LIMITS.waitingWrites, () => turns.take("a", () => first.opened));
  expect(await replyTo(() => turns.take("b", async () => 1))).toBe("429 2,000 waiting writes.");
  first.open();
  await Promise.all(waiting);
  expect(await turns.take("b", async () => 1)).toBe(1);
});

test("too many bytes in hand get 429, until a request ends", async () => {
  const budget = new BodyBudget();
  const [one, two] = [new Request("http://localhost"), new Request("http://localhost")];
  budget.charge(one, LIMITS.bodyBytesAtOnce);
  const release = budget.takeOver(one);
  budget.takeOver(one)();
  expect(await replyTo(() => budget.charge(two, 1))).toContain("429 256 MiB");
  release();
  budget.charge(two, LIMITS.bodyBytesAtOnce);
});
