import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { TaskRecord } from "@/lib/model/records";
import { DEFAULT_SETTINGS, type Settings } from "@/lib/model/settings";
import { LOGGED_REVISIONS } from "./change-log";
import { RECEIPT_LIFE_MS } from "./commit";
import { TASKS_PER_PAGE } from "./tasks";
import {
  cluster,
  commitOf,
  everyKindOfRecord,
  importOf,
  inOrder,
  node,
  put,
  recordsOf,
  spec,
  task,
} from "./testing/records";
import { scratchDatabase, scratchLocation, scratchStore } from "./testing/scratch";

const at = (revision: number, incarnation = "first") => ({ id: "main", incarnation, revision });
const receipt = (key: string) => ({ key, fingerprint: "abc", reply: `{"key":"${key}"}` });

describe("records", () => {
  test("come back exactly as they were stored, after a restart", async () => {
    const location = await scratchLocation();
    const first = await scratchStore(location);
    const commit = commitOf(cluster(1), everyKindOfRecord());
    expect(await first.commit(commit)).toBe("committed");
    await first.close();

    const second = await scratchStore(location);
    expect(inOrder(await second.load("main"))).toStrictEqual(inOrder(recordsOf(commit)));
    expect(await second.audit("main", { limit: 5 })).toStrictEqual([commit.audit]);
    expect(await second.versions()).toEqual([at(1)]);
  });

  test("survive being cut into chunks, and stay apart from another cluster's", async () => {
    const store = await scratchStore();
    const commit = commitOf(cluster(1), importOf(1_000));
    await store.commit(commit);
    await store.commit(commitOf(cluster(1, { id: "other" }), importOf(100)));
    expect(await store.deleteCluster("other")).toBe(true);
    expect(inOrder(await store.load("main"))).toEqual(inOrder(recordsOf(commit)));

    const [kept, ...removed] = commit.changes.tasks.put;
    await store.commit(commitOf(cluster(2), { tasks: { put: [], remove: removed } }));
    expect((await store.load("main"))?.tasks).toEqual([kept]);
  });

  test("follow random puts and removes as a map does, and leave no empty page behind", async () => {
    const location = await scratchLocation();
    const store = await scratchStore(location);
    const database = await scratchDatabase(location);
    const keys = fc.record({
      workload: fc.constantFrom("a", "A", "a#1", "é", "1", "01"),
      index: fc.constantFrom(0, 1, 2, TASKS_PER_PAGE - 1, TASKS_PER_PAGE, 249_999),
    });
    const names = fc.constantFrom(null, "x", "y");
    const fields = fc.record({
      submission: fc.nat(2),
      spec: fc.constantFrom(spec(1), spec(1), spec(2)),
      node: names,
      pinnedTo: names,
      draws: fc.subarray([{ reservation: "r1", amounts: { cpu: 1 } }]),
      guest: fc.boolean(),
      submittedAt: fc.nat(2),
      startedAt: fc.constantFrom(null, 0, 1),
    });
    const edits = fc.uniqueArray(fc.record({ key: keys, to: fc.option(fields, { freq: 3 }) }), {
      selector: ({ key }) => JSON.stringify(key),
    });
    const model = new Map<string, TaskRecord>();
    for (const [step, batch] of fc.sample(edits, { seed: 7, numRuns: 60 }).entries()) {
      const remove = batch.filter(({ to }) => !to).map(({ key }) => key);
      const puts = batch.flatMap(({ key, to }) => (to ? [task(key.workload, key.index, to)] : []));
      for (const key of remove) model.delete(`${key.index} ${key.workload}`);
      for (const record of puts) model.set(`${record.index} ${record.workload}`, record);
      await store.commit(commitOf(cluster(step + 1), { tasks: { put: puts, remove } }));
      const expected = recordsOf(commitOf(cluster(step + 1), { tasks: put(...model.values()) }));
      expect(inOrder(await store.load("main"))).toEqual(inOrder(expected));
      const pages = new Set(
        expected.tasks.map((each) => `${Math.floor(each.index / TASKS_PER_PAGE)} ${each.workload}`),
      );
      expect(await database.read((session) => session.taskPage.count())).toBe(pages.size);
    }
  });

  test("share one object among equal specs, whatever the order of their keys", async () => {
    const store = await scratchStore();
    const turned = { ...spec(), requests: { memory: 512_000, cpu: 500_000 } };
    const tasks = put(
      task("a", 0),
      task("b", 0, { spec: turned }),
      task("c", 0, { spec: spec(1) }),
    );
    await store.commit(commitOf(cluster(1), { tasks }));
    const distinct = (records: readonly TaskRecord[] = []) =>
      new Set(records.map((each) => each.spec)).size;
    expect(distinct((await store.load("main"))?.tasks)).toBe(2);
    expect(distinct((await store.changesSince(at(0)))?.[0]?.tasks.put)).toBe(2);
  });

  test("take the default of a setting that is newer than they are", async () => {
    const store = await scratchStore();
    await store.commit(commitOf(cluster(1, { settings: { strategy: "pack" } as Settings })));
    expect((await store.load("main"))?.cluster.settings).toEqual({
      ...DEFAULT_SETTINGS,
      strategy: "pack",
    });
  });

  test.each(["absent", "nul\0"])("are not found under the id %j", async (id) => {
    const store = await scratchStore();
    expect(await store.versionOf(id)).toBeUndefined();
    expect(await store.load(id)).toBeUndefined();
    expect(await store.changesSince({ ...at(1), id })).toBeUndefined();
    expect(await store.receipt(id, "key")).toBeUndefined();
    expect(await store.audit(id, { limit: 1 })).toEqual([]);
    expect(await store.deleteCluster(id)).toBe(false);
  });
});

describe("a commit conflicts, and stores nothing,", () => {
  test.each([
    ["when the cluster exists already", cluster(1, { incarnation: "second" })],
    ["when its revision is taken", cluster(2)],
    ["when it skips a revision", cluster(4)],
    ["when it is for another incarnation", cluster(3, { incarnation: "second" })],
    ["when there is no such cluster", cluster(3, { id: "absent" })],
  ])("%s", async (_name, record) => {
    const store = await scratchStore();
    await store.commit(commitOf(cluster(1)));
    await store.commit(commitOf(cluster(2)));
    const late = commitOf(
      record,
      { nodes: put(node("late")) },
      { receipt: receipt("late"), seeds: true },
    );
    expect(await store.commit(late)).toBe("conflict");
    expect(await store.versions()).toEqual([at(2)]);
    expect((await store.load("main"))?.nodes).toEqual([]);
    expect(await store.receipt(record.id, "late")).toBeUndefined();
    expect(await store.isSeeded()).toBe(false);
  });

  test("when it seeds a second time, even after the first cluster is deleted", async () => {
    const store = await scratchStore();
    const seed = commitOf(cluster(1), {}, { seeds: true });
    expect(await store.commit(seed)).toBe("committed");
    await store.deleteCluster("main");
    expect(await store.isSeeded()).toBe(true);
    expect(await store.commit(seed)).toBe("conflict");
    expect(await store.versions()).toEqual([]);
  });

  test("when its idempotency key is taken", async () => {
    const store = await scratchStore();
    await store.commit(commitOf(cluster(1), {}, { receipt: receipt("once") }));
    expect(await store.commit(commitOf(cluster(2), {}, { receipt: receipt("once") }))).toBe(
      "conflict",
    );
    expect(await store.versionOf("main")).toEqual(at(1));
  });
});

test("a cluster created under a deleted one's id inherits nothing", async () => {
  const store = await scratchStore();
  await store.commit(commitOf(cluster(1), everyKindOfRecord(), { receipt: receipt("old") }));
  await store.commit(commitOf(cluster(2)));
  await store.deleteCluster("main");
  const fresh = commitOf(cluster(1, { incarnation: "second" }));
  await store.commit(fresh);
  expect(await store.load("main")).toEqual(recordsOf(fresh));
  expect(await store.audit("main", { limit: 5 })).toEqual([fresh.audit]);
  expect(await store.receipt("main", "old")).toBeUndefined();
  expect(await store.changesSince(at(1))).toBeUndefined();
  expect(await store.commit(commitOf(cluster(2)))).toBe("conflict");
});

test("a receipt is kept for a day, and then pruned", async () => {
  const store = await scratchStore();
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const key = "2030-01-01T00:00:00.000Z";
  await store.commit(commitOf(cluster(1), {}, { receipt: receipt(key) }));
  vi.setSystemTime(Date.now() + RECEIPT_LIFE_MS);
  await store.commit(commitOf(cluster(2), {}, { receipt: receipt("second") }));
  expect(await store.receipt("main", key)).toEqual(receipt(key));
  vi.setSystemTime(Date.now() + 1);
  await store.commit(commitOf(cluster(3), {}, { receipt: receipt("third") }));
  expect(await store.receipt("main", key)).toBeUndefined();
  expect(await store.receipt("main", "second")).toEqual(receipt("second"));
});

test("the audit comes newest first, a page at a time", async () => {
  const store = await scratchStore();
  for (const revision of [1, 2, 3, 4]) await store.commit(commitOf(cluster(revision)));
  const page = async (before?: number) =>
    (await store.audit("main", { before, limit: 2 })).map(({ revision }) => revision);
  expect([await page(), await page(3), await page(1), await page(2 ** 40)]).toEqual([
    [4, 3],
    [2, 1],
    [],
    [4, 3],
  ]);
});

describe("the change log", () => {
  test("gives what followed a version, in order", async () => {
    const store = await scratchStore();
    const commits = [
      commitOf(cluster(1)),
      commitOf(cluster(2), everyKindOfRecord()),
      commitOf(cluster(3), { nodes: { put: [], remove: ["plain"] } }),
    ];
    for (const commit of commits) await store.commit(commit);
    expect(await store.changesSince(at(1))).toStrictEqual(
      commits.slice(1).map(({ changes }) => changes),
    );
    expect(await store.changesSince(at(3))).toEqual([]);
    expect(await store.changesSince(at(4))).toBeUndefined();
  });

  test("says nothing across a large commit", async () => {
    const store = await scratchStore();
    await store.commit(commitOf(cluster(1)));
    await store.commit(commitOf(cluster(2), importOf(100)));
    await store.commit(commitOf(cluster(3)));
    expect(await store.changesSince(at(1))).toBeUndefined();
    expect(await store.changesSince(at(2))).toHaveLength(1);
  });

  test("forgets old revisions", async () => {
    const store = await scratchStore();
    for (let revision = 1; revision <= LOGGED_REVISIONS + 2; revision++) {
      await store.commit(commitOf(cluster(revision)));
    }
    expect(await store.changesSince(at(1))).toBeUndefined();
    expect(await store.changesSince(at(2))).toHaveLength(LOGGED_REVISIONS);
  });
});
