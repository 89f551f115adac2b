import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { storeOn } from "./sql-store";
import { cluster, commitOf, importOf, node, put, task } from "./testing/records";
import { gate, scratchDatabase, scratchLocation, scratchStore } from "./testing/scratch";

test("servers that start at once on an empty database migrate and seed it once", async () => {
  const location = await scratchLocation();
  const stores = await Promise.all([1, 2, 3, 4].map(() => scratchStore(location)));
  const outcomes = await Promise.all(
    stores.map((store, at) =>
      store.commit(commitOf(cluster(1, { id: `c${at}` }), {}, { seeds: true })),
    ),
  );
  expect(outcomes.toSorted()).toEqual(["committed", "conflict", "conflict", "conflict"]);
  expect(await stores[0]?.versions()).toHaveLength(1);
});

test("of servers that race for a revision, exactly one wins", async () => {
  const location = await scratchLocation();
  const stores = [await scratchStore(location), await scratchStore(location)];
  const winners: string[] = [];
  for (let revision = 1; revision <= 20; revision++) {
    await Promise.all(
      [...stores, ...stores].map(async (store, at) => {
        const name = `${revision}-${at}`;
        const outcome = await store.commit(commitOf(cluster(revision), { nodes: put(node(name)) }));
        if (outcome === "committed") winners.push(name);
      }),
    );
    expect(winners).toHaveLength(revision);
  }
  expect((await stores[0]?.load("main"))?.nodes.map(({ name }) => name).sort()).toEqual(
    winners.sort(),
  );
});

test("a load beside commits sees one revision throughout", async () => {
  const location = await scratchLocation();
  const [reader, writer] = [await scratchStore(location), await scratchStore(location)];
  const stamped = (revision: number) =>
    commitOf(cluster(revision), {
      tasks: put(...["a", "z"].map((name) => task(name, 0, { submission: revision }))),
    });
  await writer.commit(commitOf(cluster(1), importOf(500)));
  await writer.commit(stamped(2));

  let loaded = false;
  const loading = reader.load("main").finally(() => (loaded = true));
  let revision = 2;
  while (!loaded && revision < 5_000) {
    await writer.commit(stamped(++revision));
    await new Promise(setImmediate);
  }
  const records = await loading;
  const stamps = records?.tasks
    .filter(({ workload }) => workload.length === 1)
    .map((each) => each.submission);
  expect(records?.cluster.revision).toBeLessThan(revision);
  expect(stamps).toEqual([records?.cluster.revision, records?.cluster.revision]);
});

test("reads neither wait for an open write nor see it", async () => {
  const location = await scratchLocation();
  await (await scratchStore(location)).commit(commitOf(cluster(1)));
  const database = await scratchDatabase(location);
  const [written, finish] = [gate(), gate()];
  const store = storeOn({
    ...database,
    write: (work) =>
      database.write(async (session) => {
        const result = await work(session);
        written.open();
        await finish.opened;
        return result;
      }),
  });
  const committing = store.commit(commitOf(cluster(2), importOf(300)));
  await written.opened;
  await store.ping();
  expect((await store.versionOf("main"))?.revision).toBe(1);
  expect((await store.load("main"))?.tasks).toEqual([]);
  expect(await store.audit("main", { limit: 5 })).toHaveLength(1);
  finish.open();
  await committing;
  expect((await store.load("main"))?.tasks).toHaveLength(9_000);
});

test("quick reads and writes do not wait for an open load", async () => {
  const location = await scratchLocation();
  await scratchStore(location);
  const database = await scratchDatabase(location);
  const store = storeOn(database);
  const [begun, finish] = [gate(), gate()];
  const loading = database.snapshot(async (session) => {
    await session.cluster.count();
    begun.open();
    await finish.opened;
    return session.cluster.count();
  });
  await begun.opened;
  await store.commit(commitOf(cluster(1)));
  await store.ping();
  expect((await store.versionOf("main"))?.revision).toBe(1);
  finish.open();
  expect(await loading).toBe(0);
});

test("a commit that fails late stores nothing, and a write beside it is kept", async () => {
  const store = await scratchStore();
  await store.commit(commitOf(cluster(1)));
  const records = importOf(300);
  const tasks = { put: [...records.tasks.put, task(null as unknown as string, 0)], remove: [] };
  const receipt = { key: "key", fingerprint: "abc", reply: "{}" };
  const [failed, beside] = await Promise.allSettled([
    store.commit(commitOf(cluster(2), { ...records, tasks }, { receipt })),
    store.commit(commitOf(cluster(1, { id: "beside" }), { nodes: put(node("kept")) })),
  ]);
  expect(failed).toMatchObject({ reason: { code: "unavailable" } });
  expect(beside).toMatchObject({ value: "committed" });
  expect(await store.load("main")).toMatchObject({
    cluster: { revision: 1 },
    nodes: [],
    tasks: [],
  });
  expect(await store.receipt("main", "key")).toBeUndefined();
  expect((await store.load("beside"))?.nodes).toEqual([node("kept")]);
  expect(await store.commit(commitOf(cluster(2)))).toBe("committed");
});

test("closing lets a write in flight finish, and refuses what comes after", async () => {
  const location = await scratchLocation();
  const store = await scratchStore(location);
  const committing = store.commit(commitOf(cluster(1), importOf(300)));
  await store.close();
  expect(await committing).toBe("committed");
  await expect(store.ping()).rejects.toMatchObject({ code: "unavailable" });
  expect((await (await scratchStore(location)).versionOf("main"))?.revision).toBe(1);
});

// Windows has no list of a process's open files.
test.runIf(process.platform !== "win32")(
  "3,000 transactions leave no files open",
  { timeout: 180_000 },
  async () => {
    const store = await scratchStore();
    await store.commit(commitOf(cluster(1)));
    const openFiles = () => readdirSync("/dev/fd").length;
    const before = openFiles();
    let most = before;
    for (let revision = 2; revision <= 3_000; revision++) {
      await store.commit(commitOf(cluster(revision)));
      if (revision % 20 === 0) await store.load("main");
      most = Math.max(most, openFiles());
    }
    expect(most - before).toBeLessThan(10);
  },
);
