import { expect, test } from "vitest";
import { startServer } from "@/e2e/testing/server";
import { POSTGRES_PASSWORD } from "@/lib/store/testing/postgres-server";
import { scratchPostgres } from "@/lib/store/testing/scratch";
import { ClusterClient, PATIENTLY, send } from "./testing/client";
import { killRepeatedly } from "./testing/kills";
import { eventsOf, plainLinesOf } from "./testing/logs";
import { scratchServer } from "./testing/scratch";
import { Writers } from "./testing/writers";

const UNAVAILABLE = {
  status: 503,
  body: {
    error: {
      code: "unavailable",
      message: expect.stringMatching(/^The database is unavailable: \w/),
    },
  },
};

async function emptyDatabase() {
  return { DATABASE_URL: await (await scratchPostgres()).createDatabase() };
}

test.each([false, true])("two servers ride out a database restart (crash: %s)", async (crash) => {
  const postgres = await scratchPostgres();
  const env = await emptyDatabase();
  const servers = await Promise.all([scratchServer(env), scratchServer(env)]);
  const one = await new ClusterClient(servers[0], "edited").create();
  const other = new ClusterClient(servers[1], "edited");
  const { revisions } = await other.listen();
  const writers = new Writers(4);
  const writing = writers.writeUntilStopped(one, other);
  await expect.poll(() => writers.acknowledged, PATIENTLY).toBeGreaterThan(20);

  await postgres.stop({ crash });
  const told: unknown[] = await writing;
  let pages = "";
  for (const server of servers) {
    told.push(await send(server, "/health"), await send(server, one.route));
    pages += await (await fetch(`${server.url}/clusters/edited`)).text();
    await expect
      .poll(() => eventsOf(server), PATIENTLY)
      .toContainEqual(expect.objectContaining({ level: "error", msg: "cannot read the clusters" }));
  }
  await postgres.start();
  expect(told).toMatchObject(Array(8).fill(UNAVAILABLE));

  for (const server of servers) expect((await send(server, "/health")).status).toBe(200);
  await writers.judge(other);
  await writers.retry(one);
  const { revision } = await one.summary();
  await expect.poll(() => revisions.at(-1), PATIENTLY).toBe(revision);
  expect(await writers.judge(other)).toBe(0);

  const logs = servers.map((server) => server.output());
  expect(JSON.stringify([told, pages, logs])).not.toContain(POSTGRES_PASSWORD);
  expect(servers.flatMap(plainLinesOf)).toEqual([]);
});

test("a wrong password stops the start, and is not repeated", async () => {
  const url = (await emptyDatabase()).DATABASE_URL.replace(POSTGRES_PASSWORD, "hush-hush");
  const output = await startServer({ DATABASE_URL: url }).then(
    (server) => server.kill(),
    (error: Error) => error.message,
  );
  expect(output).toMatch(/"level":"fatal".*refused the user name or password/);
  expect(output).not.toContain("hush");
});

test("kills lose nothing on PostgreSQL either", { timeout: 300_000 }, async () => {
  const tally = await killRepeatedly({ env: await emptyDatabase(), kills: 8, seed: 1, minutes: 4 });
  expect(tally.kills).toBe(8);
});
