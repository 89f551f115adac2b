import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, onTestFinished } from "vitest";
import { connect, type Location, openStore } from "../open";
import { type PostgresServer, startPostgres } from "./postgres-server";

/** The database that this run of the store's tests is on. */
export const DIALECT =
  process.env.APPORTION_TEST_DIALECT === "postgresql" ? "postgresql" : "sqlite";

let postgres: Promise<PostgresServer> | undefined;

afterAll(async () => (await postgres)?.destroy());

/** One server for the test file, started when first asked for. */
export function scratchPostgres() {
  return (postgres ??= startPostgres());
}

/** An empty database that ends with the test. */
export async function scratchLocation(dialect = DIALECT): Promise<Location> {
  if (dialect === "postgresql")
    return { databaseUrl: await (await scratchPostgres()).createDatabase() };
  const dataDir = mkdtempSync(path.join(tmpdir(), "apportion-store-"));
  onTestFinished(() => {
    try {
      rmSync(dataDir, { recursive: true });
    } catch (error) {
      // libsql closes its files only when its statements are collected, and Windows minds.
      if (process.platform !== "win32") throw error;
    }
  });
  return { dataDir };
}

export async function scratchStore(location?: Location) {
  const store = await openStore(location ?? (await scratchLocation()));
  onTestFinished(() => store.close());
  return store;
}

/** The connections beneath a store, to look behind it or to make it fail. */
export async function scratchDatabase(location: Location) {
  const database = await connect(location);
  onTestFinished(() => database.close());
  return database;
}

/** A point that work waits at until the test lets it go on. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}
