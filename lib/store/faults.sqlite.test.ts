import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { TRANSACTION_LIMITS } from "./database";
import { openStore } from "./open";
import { storeOn } from "./sql-store";
import { SQLITE_FILE } from "./sqlite";
import { cluster, commitOf, importOf } from "./testing/records";
import { gate, scratchDatabase, scratchLocation, scratchStore } from "./testing/scratch";

test("a full disk refuses the write clearly, and the store recovers when there is room", async () => {
  const location = await scratchLocation();
  await (await scratchStore(location)).commit(commitOf(cluster(1)));
  const database = await scratchDatabase(location);
  const store = storeOn(database);
  const limitPages = (pages: number) =>
    database.write((session) => session.$queryRawUnsafe(`PRAGMA max_page_count = ${pages}`));
  const large = commitOf(cluster(2), importOf(300));

  await limitPages(100);
  await expect(store.commit(large)).rejects.toMatchObject({
    code: "unavailable",
    message: "The database is unavailable: database or disk is full.",
  });
  expect(await store.load("main")).toMatchObject({ cluster: { revision: 1 }, nodes: [] });

  await limitPages(1_000_000);
  expect(await store.commit(large)).toBe("committed");
  expect((await store.load("main"))?.tasks).toHaveLength(9_000);
});

test("a write that has waited too long for its turn is refused, and never stored", async () => {
  const location = await scratchLocation();
  await scratchStore(location);
  const [database, started, done] = [await scratchDatabase(location), gate(), gate()];
  const store = storeOn(database);
  const stuck = database.write(() => (started.open(), done.opened));
  await started.opened;

  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const late = store.commit(commitOf(cluster(1))).catch((error) => error);
  await vi.waitUntil(() => vi.getTimerCount() > 0);
  vi.advanceTimersByTime(TRANSACTION_LIMITS.maxWait);
  expect(await late).toMatchObject({ code: "unavailable" });

  done.open();
  await stuck;
  expect(await store.commit(commitOf(cluster(1)))).toBe("committed");
});

test("writes go through a write-ahead log that is synced at every commit", async () => {
  const database = await scratchDatabase(await scratchLocation());
  const settings = await database.write(
    (session) => session.$queryRaw`
      SELECT journal_mode, CAST(synchronous AS TEXT) AS synchronous
      FROM pragma_journal_mode, pragma_synchronous`,
  );
  expect(settings).toEqual([{ journal_mode: "wal", synchronous: "2" }]);
});

test("a folder may have any name, and need not exist", async () => {
  const { dataDir } = (await scratchLocation()) as { dataDir: string };
  const store = await scratchStore({ dataDir: path.join(dataDir, "a b", "#%20é") });
  expect(await store.commit(commitOf(cluster(1)))).toBe("committed");
});

test("a file that is no database is refused", async () => {
  const { dataDir } = (await scratchLocation()) as { dataDir: string };
  writeFileSync(path.join(dataDir, SQLITE_FILE), "These are notes.".repeat(100));
  await expect(openStore({ dataDir })).rejects.toThrow("file is not a database");
});
