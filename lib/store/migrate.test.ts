import { describe, expect, test } from "vitest";
import { migrationsFor, schemaFor } from "@/scripts/support/schema.js";
import { MIGRATIONS } from "./generated/migrations";
import { migrate } from "./migrate";
import { openStore } from "./open";
import { missingSql } from "./testing/schema-diff";
import { DIALECT, scratchDatabase, scratchLocation } from "./testing/scratch";

const later = (sql: string) => [...MIGRATIONS[DIALECT], { name: "9999_later", sql }];

test("a database that is newer than the server is refused", async () => {
  const location = await scratchLocation();
  await migrate(await scratchDatabase(location), later("CREATE TABLE later (id TEXT)"));
  await expect(openStore(location)).rejects.toThrow(/newer than this server.*"9999_later"/);
});

test("a migration that fails leaves no trace, and can be tried again", async () => {
  const database = await scratchDatabase(await scratchLocation());
  await migrate(database, MIGRATIONS[DIALECT]);
  await expect(
    migrate(database, later("CREATE TABLE later (id TEXT); NONSENSE")),
  ).rejects.toThrow();
  await migrate(database, later("CREATE TABLE later (id TEXT); INSERT INTO later VALUES ('a;b')"));
  await migrate(database, later("this one is applied already"));
  expect(await database.read((session) => session.$queryRaw`SELECT id FROM later`)).toEqual([
    { id: "a;b" },
  ]);
});

test("both dialects have the same migrations", () => {
  const names = (dialect: keyof typeof MIGRATIONS) => MIGRATIONS[dialect].map(({ name }) => name);
  expect(names("postgresql")).toEqual(names("sqlite"));
});

describe("the drift check", () => {
  const schema = schemaFor(DIALECT);
  const migrations = migrationsFor(DIALECT);

  test("finds none today", async () => {
    expect(await missingSql(DIALECT, schema, migrations)).toBe("");
  });

  test("finds a column that only the schema has, and writes SQL that adds it", async () => {
    const ahead = schema.replace("model Node {", 'model Node {\n  colour String @default("")');
    const sql = await missingSql(DIALECT, ahead, migrations);
    expect(sql).toContain('"colour"');
    expect(await missingSql(DIALECT, ahead, later(sql))).toBe("");
  });

  test("finds an index that only the migrations have", async () => {
    const sql = await missingSql(DIALECT, schema, later("CREATE INDEX stray ON nodes (name)"));
    expect(sql).toMatch(/DROP INDEX .*"stray"/);
  });
});
