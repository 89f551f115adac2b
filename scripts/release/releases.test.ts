/** This version keeps every release's promises. When one fails, mend the code: a release's folder never changes. */
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { exportSchema } from "@/lib/formats/export/schema";
import { openApiDocument } from "@/lib/server/http/openapi";
import { SQLITE_FILE } from "@/lib/store/sqlite";
import { scratchDatabase, scratchLocation, scratchStore } from "@/lib/store/testing/scratch";
import packageJson from "@/package.json";
import { breaksOf, contractOf } from "./contract";
import { FILES, readJson, releasedVersions, RELEASES, writeRelease } from "./folder";
import { ask, upload } from "./in-process";
import { EXPORTED } from "./sample";
import { presentSurface } from "./surface";
import { expectToRestore, expectWhole, serveAsOf } from "./testing/contents";

/** Opening a database writes to it. */
async function copyOfDatabase(folder) {
  const location = await scratchLocation("sqlite");
  copyFileSync(path.join(folder, FILES.database), path.join(location.dataDir, SQLITE_FILE));
  return location;
}

async function emptyTables(folder) {
  return (await scratchDatabase(await copyOfDatabase(folder))).read(async (session) => {
    const tables = await session.$queryRaw`SELECT name FROM sqlite_schema WHERE type = 'table'`;
    expect(tables).toContainEqual({ name: "clusters" });
    const empty = [];
    for (const { name } of tables)
      if ((await session.$queryRawUnsafe(`SELECT 1 FROM ${name}`)).length === 0) empty.push(name);
    return empty;
  });
}

test("this version has its folder", () => {
  expect(releasedVersions()).toContain(packageJson.version);
});

describe.each(releasedVersions())("release %s", (version) => {
  const folder = path.join(RELEASES, version);

  test("nothing of its API is removed or narrowed", () => {
    const released = contractOf(readJson(folder, FILES.openApi));
    expect(breaksOf(released, contractOf(openApiDocument()))).toEqual([]);
  });

  test("nor of its commands, flags, variables, defaults, codes and metrics", () => {
    expect(breaksOf(readJson(folder, FILES.surface), presentSurface())).toEqual([]);
  });

  test("its database has rows in every table, and opens whole", async () => {
    expect(await emptyTables(folder)).toEqual([]);
    await expectWhole(folder, await scratchStore(await copyOfDatabase(folder)));
  });

  test("its backup restores whole", () => expectToRestore(folder, "sqlite"));

  test.each(readdirSync(path.join(folder, FILES.exports)))("%s imports whole", async (file) => {
    const [id, exchanges] = [path.parse(file).name, serveAsOf(folder, await scratchStore())];
    await upload(id, readFileSync(path.join(folder, FILES.exports, file), "utf8"));
    for (const list of EXPORTED) {
      const { call, reply } = exchanges.find((one) => one.call === `GET /clusters/${id}/${list}`);
      expect(await ask(call), call).toMatchObject(reply);
    }
  });
});

describe("the next release's folder", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "apportion-next-"));
  beforeAll(() => writeRelease(folder));
  afterAll(() => rmSync(folder, { recursive: true }));

  /** The fields of the schema that none of the values has. */
  function unusedFields({ properties = {}, items, additionalProperties: rest }, values, at) {
    if (values.length === 0) return [at];
    if (items) return unusedFields(items, values.flat(), at);
    if (rest?.properties) return unusedFields(rest, values.flatMap(Object.values), at);
    return Object.entries(properties).flatMap(([name, schema]) => {
      const members = values.map((value) => value[name]).filter((one) => one !== undefined);
      return unusedFields(schema, members, `${at}.${name}`);
    });
  }

  test("has rows in every table", async () => {
    expect(await emptyTables(folder)).toEqual([]);
  });

  test("uses every field of a cluster's records", () => {
    const exports = path.join(folder, FILES.exports);
    const files = readdirSync(exports).map((file) => readJson(exports, file));
    expect(unusedFields(z.toJSONSchema(exportSchema, { io: "input" }), files, "")).toEqual([]);
  });
});
