import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import type { Database } from "./database";
import type { Backups } from "./store";
import { ALL_TABLES, columnsOf } from "./tables";
import { backupOf, busyServer } from "./testing/backups";
import { cluster, commitOf, inOrder, node, put } from "./testing/records";
import { DIALECT, scratchDatabase, scratchLocation, scratchStore } from "./testing/scratch";

const LIST_COLUMNS = {
  sqlite: `SELECT tables.name AS "table", columns.name AS "column"
    FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns WHERE tables.type = 'table'`,
  postgresql: `SELECT table_name::text AS "table", column_name::text AS "column"
    FROM information_schema.columns WHERE table_schema = current_schema()`,
};

/** Asks the database itself, so that a table the code forgot is still found. */
async function columnsIn(database: Database) {
  const columns = await database.read((session) =>
    session.$queryRawUnsafe<{ table: string; column: string }[]>(LIST_COLUMNS[DIALECT]),
  );
  return columns.filter(({ table }) => table !== "_prisma_migrations");
}

async function contentsOf(database: Database) {
  const contents: Record<string, object[]> = {};
  for (const { table } of await columnsIn(database)) {
    const order = table === "milestones" ? "1" : table.startsWith("task") ? "1, 2, 3" : "1, 2";
    contents[table] ??= await database.read((session) =>
      session.$queryRawUnsafe<object[]>(`SELECT * FROM "${table}" ORDER BY ${order}`),
    );
  }
  return {
    ...contents,
    clusters: contents.clusters?.map((row) => ({ ...row, incarnation: "any" })),
  };
}

function restoreText(store: Backups, text: string, replace = true) {
  return store.restore(Readable.from([text]), { replace });
}

test("every table and column of the database is known to the backup", async () => {
  const location = await scratchLocation();
  await scratchStore(location);
  const actual = await columnsIn(await scratchDatabase(location));
  const known = ALL_TABLES.flatMap((table) =>
    Object.keys(columnsOf(table)).map((column) => `${table.name}.${column}`),
  );
  expect(known.sort()).toEqual(actual.map(({ table, column }) => `${table}.${column}`).sort());
});

test("a restore brings back every row of every table, from bytes cut anywhere", async () => {
  const [from, to] = [await scratchLocation(), await scratchLocation()];
  const bytes = Buffer.from(await backupOf(await busyServer(from)));
  const cut = bytes.indexOf("😀") + 2;
  const restored = await (
    await scratchStore(to)
  ).restore(Readable.from([bytes.subarray(0, cut), bytes.subarray(cut)]));

  const original = await contentsOf(await scratchDatabase(from));
  expect(Object.entries(original).filter(([, rows]) => !rows?.length)).toEqual([]);
  expect(await contentsOf(await scratchDatabase(to))).toEqual(original);
  expect(restored).toEqual({ clusters: 2, rows: Object.values(original).flat().length });
});

test("a backup is of one moment, and holds up neither writes nor loads", async () => {
  const store = await busyServer(await scratchLocation());
  const before = inOrder(await store.load("main"));
  let text = "";
  let revision = 1;
  for await (const line of store.backup()) {
    text += line;
    if (!text.includes('"table":"clusters"')) continue;
    await store.commit(commitOf(cluster(++revision), { nodes: put(node(`late-${revision}`)) }));
    expect((await store.load("main"))?.cluster.revision).toBe(revision);
  }
  expect(revision).toBeGreaterThan(5);
  await restoreText(store, text);
  expect(inOrder(await store.load("main"))).toEqual({
    ...before,
    cluster: cluster(1, { incarnation: expect.any(String) }),
  });
  expect(await store.audit("main", { limit: 5 })).toHaveLength(1);
});

test("a backup that is abandoned lets the next one run", async () => {
  const store = await busyServer(await scratchLocation());
  for await (const line of store.backup()) if (line) break;
  expect(await backupOf(store)).toMatch(/\n{"end":true.*\n$/);
});

test("a running server notices a restore, even to the revision it is at", async () => {
  const location = await scratchLocation();
  const running = await busyServer(location);
  const cached = { id: "main", incarnation: "first", revision: 1 };
  const text = await backupOf(running);
  await running.commit(commitOf(cluster(1, { id: "since" })));
  await restoreText(await scratchStore(location), text);
  expect((await running.versions()).map(({ id }) => id)).toEqual(["large", "main"]);
  expect(await running.changesSince(cached)).toBeUndefined();
  expect(await running.commit(commitOf(cluster(2)))).toBe("conflict");
  const { incarnation } = (await running.versionOf("main")) ?? cached;
  expect(await running.commit(commitOf(cluster(2, { incarnation })))).toBe("committed");
});

describe("a restore changes nothing", () => {
  test("in a database that holds anything, unless told to replace it", async () => {
    const store = await scratchStore();
    const empty = await backupOf(store);
    await store.commit(commitOf(cluster(1)));
    await expect(restoreText(store, empty, false)).rejects.toMatchObject({
      code: "already-exists",
    });
    expect(await store.versions()).toHaveLength(1);
    expect(await restoreText(store, empty)).toEqual({ clusters: 0, rows: 0 });
    expect(await store.versions()).toEqual([]);
  });

  test.each<[string, (text: string) => string, RegExp]>([
    ["is empty", () => "", /cut short/],
    ["is something else", () => "name,cpu\na,4\n", /not a backup/],
    ["is cut within a line", (text) => text.slice(0, text.length / 2), /Line \d+ .* cut short/],
    [
      "is cut between lines",
      (text) => text.replace(/{"end".*/, "").trimEnd(),
      /last line is missing/,
    ],
    ["has lost a line", (text) => text.replace(/{"table":"roles".*\n/, ""), /checksum/],
    ["was edited", (text) => text.replace("east", "west"), /checksum/],
    ["goes on after its end", (text) => text + text, /after the end/],
    ["has a newer format", (text) => text.replace('"version":1', '"version":2'), /newer version/],
    [
      "has a newer schema",
      (text) => text.replace(/"schema":"\w+"/, '"schema":"9999_later"'),
      /newer version/,
    ],
    [
      "has an unknown table",
      (text) => text.replace('"table":"roles"', '"table":"other"'),
      /Line \d+ .* table/,
    ],
    ["has a damaged row", (text) => text.replace('["seeded"]', "[null]"), /damaged row/],
  ])("when the file %s", async (_name, damage, message) => {
    const location = await scratchLocation();
    const store = await busyServer(location);
    const text = await backupOf(store);
    await store.commit(commitOf(cluster(2), { nodes: put(node("since")) }));
    const before = inOrder(await store.load("main"));
    await expect(restoreText(store, damage(text))).rejects.toMatchObject({
      code: "invalid",
      message: expect.stringMatching(message),
    });
    expect(inOrder(await store.load("main"))).toEqual(before);
  });

  test("when its upload breaks off", async () => {
    const store = await busyServer(await scratchLocation());
    const text = await backupOf(store);
    async function* upload() {
      yield text.slice(0, 5_000);
      throw new Error("aborted");
    }
    await expect(store.restore(upload(), { replace: true })).rejects.toThrow(
      "could not be read: aborted",
    );
    expect((await store.versionOf("main"))?.incarnation).toBe("first");
  });
});
