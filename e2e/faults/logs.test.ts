import { expect, test } from "vitest";
import { startServer } from "@/e2e/testing/server";
import { freeLoopbackPort } from "@/scripts/support/ports.js";
import { bodyOf, ClusterClient } from "./testing/client";
import { eventsOf, plainLinesOf } from "./testing/logs";
import { scratchServer } from "./testing/scratch";

test("each stored write is one line of JSON, and a dry run, a retry or a refusal is none", async () => {
  const server = await scratchServer();
  const cluster = await new ClusterClient(server, "logged").create();
  const commands = [
    { type: "putNode", name: 'a"}', capacity: { cpu: 2 } },
    { type: "putWorkload", name: "web", replicas: 3, requests: { cpu: 1 } },
  ] as const;
  bodyOf(await cluster.change(commands, { dryRun: true }));
  bodyOf(await cluster.change(commands, { key: "once" }));
  bodyOf(await cluster.change(commands, { key: "once" }));
  expect((await cluster.change([{ type: "removeNode", node: "absent" }])).status).toBe(404);
  await cluster.delete();
  await server.stop();

  const usual = { level: "info", pid: server.pid, time: expect.stringMatching(/^\d{4}-.*Z$/) };
  expect(eventsOf(server)).toMatchObject(
    [
      { msg: "committed", cluster: "demo", revision: 1 },
      { msg: "database ready" },
      { msg: "committed", cluster: "logged", revision: 1 },
      { msg: "committed", cluster: "logged", revision: 2, actor: "operator", started: 2 },
      { msg: "deleted", cluster: "logged" },
      { msg: "stopping", signal: "SIGTERM" },
    ].map((event) => ({ ...usual, ...event })),
  );
  expect(plainLinesOf(server)).toEqual([]);
});

test.each([
  ["cannot be reached", "postgresql://apportion:hush-hush@127.0.0.1:PORT/books"],
  ["cannot be reached", "postgresql://127.0.0.1:PORT/books?user=apportion&password=hush-hush"],
  ["URL is not valid", "postgresql://apportion:hush-hush/#@127.0.0.1:PORT/books"],
  ["must start with", "mysql://apportion:hush-hush@127.0.0.1:PORT/books"],
])("a start that fails with '%s' keeps the password of %s to itself", async (reason, url) => {
  const DATABASE_URL = url.replace("PORT", String(await freeLoopbackPort()));
  const output = await startServer({ DATABASE_URL }).then(
    (server) => server.kill(),
    (error: Error) => error.message,
  );
  expect(output).toContain(reason);
  expect(output).not.toContain("hush");
});
