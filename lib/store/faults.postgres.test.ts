import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "./open";
import { storeOn } from "./sql-store";
import { POSTGRES_PASSWORD, queryPostgres } from "./testing/postgres-server";
import { cluster, commitOf, importOf } from "./testing/records";
import { scratchDatabase, scratchPostgres, scratchStore } from "./testing/scratch";

async function emptyDatabase() {
  return { databaseUrl: await (await scratchPostgres()).createDatabase() };
}

async function expectUnavailable(work: Promise<unknown>, reason = /./) {
  const failure = await work.then(
    () => undefined,
    (error: Error) => error,
  );
  expect(failure).toMatchObject({ code: "unavailable", message: expect.stringMatching(reason) });
  expect(failure?.message).toMatch(/^The database is unavailable: .*\.$/);
  expect(failure?.message).not.toContain(POSTGRES_PASSWORD);
}

test.each([false, true])("recovers after the database stops (crash: %s)", async (crash) => {
  const postgres = await scratchPostgres();
  const store = await scratchStore(await emptyDatabase());
  await store.commit(commitOf(cluster(1)));
  await store.load("main");
  await store.ping();

  await postgres.stop({ crash });
  await expectUnavailable(store.ping());
  await expectUnavailable(store.load("main"));
  await expectUnavailable(store.commit(commitOf(cluster(2))), /cannot be reached/);
  await expectUnavailable(store.backup()[Symbol.asyncIterator]().next());

  await postgres.start();
  expect(await store.commit(commitOf(cluster(2)))).toBe("committed");
  expect((await store.load("main"))?.cluster.revision).toBe(2);
});

test("a write that a restart cuts off is refused, and leaves nothing", async () => {
  const location = await emptyDatabase();
  const store = await scratchStore(location);
  const database = await scratchDatabase(location);
  const interrupted = storeOn({
    ...database,
    write: (work) =>
      database.write(async (session) => {
        const result = await work(session);
        await (await scratchPostgres()).restart({ crash: true });
        return result;
      }),
  });
  await expectUnavailable(interrupted.commit(commitOf(cluster(1), importOf(10))));
  expect(await store.versions()).toEqual([]);
  expect(await storeOn(database).commit(commitOf(cluster(1)))).toBe("committed");
  expect((await store.load("main"))?.nodes).toEqual([]);
});

test("a database that falls silent does not hang a read", async () => {
  const url = new URL((await emptyDatabase()).databaseUrl);
  const port = Number(url.port);
  const sockets: Socket[] = [];
  let silent = false;
  const relay = createServer((client) => {
    const server = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [client, server],
      [server, client],
    ] as const) {
      sockets.push(from);
      from.on("data", (bytes) => silent || to.write(bytes));
      from.on("error", () => to.destroy()).on("close", () => to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  url.port = String((relay.address() as AddressInfo).port);
  const store = await scratchStore({ databaseUrl: url.href });
  await store.ping();

  silent = true;
  // One has a connection already, and the other must make one.
  await Promise.all([
    expectUnavailable(store.ping(), /in time/),
    expectUnavailable(store.versions()),
  ]);
  silent = false;
  expect(await store.versions()).toEqual([]);
});

test("a full disk refuses the write clearly, and the store recovers when there is room", async () => {
  const location = await emptyDatabase();
  const store = await scratchStore(location);
  // The error that PostgreSQL raises when it cannot extend a table, at the last write of a commit.
  await queryPostgres(
    location.databaseUrl,
    `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS
       $$ BEGIN RAISE disk_full USING MESSAGE = 'No space left on device'; END $$;
     CREATE TRIGGER no_room BEFORE INSERT ON audit_entries EXECUTE FUNCTION no_room()`,
  );
  const commit = commitOf(cluster(1), importOf(10));
  await expectUnavailable(store.commit(commit), /No space left on device/);
  expect(await store.versions()).toEqual([]);
  await queryPostgres(location.databaseUrl, "DROP TRIGGER no_room ON audit_entries");
  expect(await store.commit(commit)).toBe("committed");
});

test("a wrong password is refused without being repeated", async () => {
  const { databaseUrl } = await emptyDatabase();
  const wrong = databaseUrl.replace(POSTGRES_PASSWORD, `${POSTGRES_PASSWORD}-wrong`);
  await expectUnavailable(openStore({ databaseUrl: wrong }), /user name or password/);
});

test("a malformed URL is refused without being repeated", async () => {
  const databaseUrl = `postgresql://apportion:${POSTGRES_PASSWORD}@127.0.0.1:port/books`;
  await expect(openStore({ databaseUrl })).rejects.toMatchObject({
    code: "unavailable",
    message: "The database's URL is not valid. Percent-encode any punctuation in its password.",
  });
});
