import { expect, test } from "vitest";
import { queryPostgres } from "./testing/postgres-server";
import { cluster, commitOf, importOf } from "./testing/records";
import { gate, scratchDatabase, scratchLocation, scratchStore } from "./testing/scratch";

const TABLES_OF_OURS = "SELECT schemaname FROM pg_tables WHERE tablename = 'clusters'";

test.each([
  ["that of the user's own name", "apportion", ""],
  ["that of the URL's search path", "books", "?options=-c%20search_path%3Dbooks"],
])("the tables go in the default schema, and are read there: %s", async (_, schema, query) => {
  const { databaseUrl } = await scratchLocation();
  await queryPostgres(databaseUrl, `CREATE SCHEMA ${schema}`);
  const store = await scratchStore({ databaseUrl: databaseUrl + query });
  await store.commit(commitOf(cluster(1), importOf(1)));
  expect((await store.load("main"))?.nodes).toHaveLength(1);
  expect(await queryPostgres(databaseUrl, TABLES_OF_OURS)).toEqual([{ schemaname: schema }]);
});

test("Prisma's way to name a schema, which the driver would pass over, is refused", async () => {
  const { databaseUrl } = await scratchLocation();
  await expect(scratchStore({ databaseUrl: `${databaseUrl}?schema=books` })).rejects.toThrow(
    "search_path",
  );
  expect(await queryPostgres(databaseUrl, TABLES_OF_OURS)).toEqual([]);
  await scratchStore({ databaseUrl: `${databaseUrl}?schema=public` });
});

test("a read that gives up on a lock leaves nothing waiting in the database", async () => {
  const location = await scratchLocation();
  const [store, locked, done] = [await scratchStore(location), gate(), gate()];
  const holder = (await scratchDatabase(location)).write(async (session) => {
    await session.$executeRaw`LOCK TABLE clusters IN ACCESS EXCLUSIVE MODE`;
    locked.open();
    await done.opened;
  });
  await locked.opened;
  const failure = await store.versions().catch((error) => error);
  const waiting = await queryPostgres(
    location.databaseUrl,
    "SELECT 1 FROM pg_locks WHERE NOT granted",
  );
  done.open();
  await holder;
  expect([failure.code, waiting]).toEqual(["unavailable", []]);
});

test("the database limits each statement of a write or a load, and none of a migration", async () => {
  const database = await scratchDatabase(await scratchLocation());
  const limits = [];
  for (const kind of ["write", "snapshot", "longSnapshot", "migration"]) {
    await database[kind](async (session) => {
      const [{ limit }] =
        await session.$queryRaw`SELECT current_setting('statement_timeout') AS limit`;
      limits.push(limit);
    });
  }
  expect(limits).toEqual(["27s", "27s", "27s", "0"]);
});
