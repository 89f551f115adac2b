import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startServer, type TestServer } from "@/e2e/testing/server";
import type { CommandInput } from "@/lib/model/commands";
import { scratchPostgres } from "@/lib/store/testing/scratch";
import type { ClusterItem, NodeItem, ReservationItem } from "@/lib/views/api/schemas";
import { expectSoundBooks } from "./testing/books";
import { bodyOf, ClusterClient, PATIENTLY, send } from "./testing/client";
import { eventsOf } from "./testing/logs";
import { Upload } from "./testing/upload";

const node = (name: string, cpu: number): CommandInput => ({
  type: "putNode",
  name,
  capacity: { cpu },
});
const reserve = (role: string, cpu: number, expiresAt?: string): CommandInput => ({
  type: "reserve",
  node: "only",
  role,
  resources: { cpu },
  expiresAt,
});

describe("three servers on one database", () => {
  const servers: TestServer[] = [];

  beforeAll(async () => {
    const env = { DATABASE_URL: await (await scratchPostgres()).createDatabase() };
    await Promise.all([1, 2, 3].map(async () => servers.push(await startServer(env))));
  });

  afterAll(() => Promise.all(servers.map((server) => server.kill())));

  /** A new cluster, as each server shows it. */
  async function create(id: string, ...commands: CommandInput[]) {
    const ways = servers.map((server) => new ClusterClient(server, id));
    await ways[0]!.create(...commands);
    return ways as [ClusterClient, ClusterClient, ClusterClient];
  }

  const commitsTo = (id: string) =>
    servers.flatMap(eventsOf).filter(({ msg, cluster }) => msg === "committed" && cluster === id);

  test("start at once on an empty one, and make one demo", async () => {
    for (const server of servers) {
      const { items } = bodyOf(await send<{ items: ClusterItem[] }>(server, "/clusters"));
      expect(items).toMatchObject([{ id: "demo", revision: 1 }]);
    }
    expect(commitsTo("demo")).toHaveLength(1);
  });

  test("never grant the last cores twice, and tell the losers the truth", async () => {
    for (let round = 0; round < 10; round++) {
      const ways = await create(`race-${round}`, node("only", 7));
      const roles = Array.from({ length: 9 }, (_, at) => `team${at}`);
      const replies = await Promise.all(
        roles.map((role, at) => ways[at % 3]!.change([reserve(role, 2)])),
      );
      const winners = roles.filter((_, at) => replies[at]!.status === 200);
      const losers = replies.filter(({ status }) => status !== 200);
      expect(losers).toMatchObject(
        Array(6).fill({ status: 409, body: { error: { code: "no-room" } } }),
      );
      for (const way of ways) {
        const held = await way.all<ReservationItem>("reservations");
        expect(held.map(({ role }) => role).sort()).toEqual(winners);
        expect((await way.summary()).resources.cpu).toMatchObject({ reserved: 6, free: 1 });
      }
    }
  });

  test("never start two tasks on the last core", async () => {
    const ways = await create("tasks", node("only", 10));
    const replies = await Promise.all(
      Array.from({ length: 30 }, (_, at) =>
        ways[at % 3]!.change([{ type: "putWorkload", name: `job${at}`, requests: { cpu: 1 } }]),
      ),
    );
    const started = replies.flatMap((reply) => bodyOf(reply).effects.started);
    for (const way of ways) {
      const { workloads } = await expectSoundBooks(way);
      const running = workloads.filter(({ running }) => running > 0).map(({ name }) => name);
      expect(running).toHaveLength(10);
      expect(running.sort()).toEqual(started.map(({ workload }) => workload).sort());
    }
  });

  test("apply one key once, and refuse it for another body", async () => {
    const ways = await create("keys", node("only", 100));
    for (let round = 1; round <= 10; round++) {
      const twins = await Promise.all(
        ways.map((way) => way.change([reserve("twin", 1)], { key: `twin-${round}` })),
      );
      expect(twins.map(bodyOf)).toEqual(Array(3).fill(twins[0]!.body));

      const rivals = await Promise.all(
        ways.map((way, at) => way.change([reserve(`rival${at}`, 1)], { key: `rival-${round}` })),
      );
      expect(rivals.filter(({ status }) => status !== 200)).toMatchObject(
        Array(2).fill({ status: 409, body: { error: { code: "key-reused" } } }),
      );
      expect((await ways[round % 3]!.summary()).resources.cpu?.reserved).toBe(2 * round);
    }
  });

  test("show every acknowledged write to the next read, wherever it goes", async () => {
    const ways = await create("reads");
    for (let cpu = 1; cpu <= 30; cpu++) {
      bodyOf(await ways[cpu % 3]!.change([node("only", cpu)]));
      const seen = await Promise.all(ways.map((way) => way.all<NodeItem>("nodes")));
      expect(seen).toMatchObject(Array(3).fill([{ capacity: { cpu } }]));
    }
    await ways[1].delete();
    expect((await send(servers[2]!, ways[2].route)).status).toBe(404);
    await ways[2].create();
    expect((await ways[0].summary()).counts.nodes).toBe(0);
  });

  test("tell an event stream of another server's edit and deletion", async () => {
    const [one, other] = await create("events");
    const { revisions, ended } = await one.listen();
    const { revision } = bodyOf(await other.change([node("only", 1)]));
    await expect.poll(() => revisions, PATIENTLY).toEqual([1, revision]);
    await other.delete();
    await ended;
  });

  test("fire an expiry once, unasked", async () => {
    const ways = await create("expiry", node("only", 4));
    const streams = await Promise.all(ways.map((way) => way.listen()));
    const { revision } = bodyOf(
      await ways[0].change([
        reserve("brief", 4, new Date(Date.now() + 3_000).toISOString()),
        { type: "putWorkload", name: "waiting", requests: { cpu: 4 } },
      ]),
    );
    for (const { revisions } of streams) {
      await expect.poll(() => revisions.at(-1), PATIENTLY).toBe(revision + 1);
    }
    for (const way of ways) {
      expect(await way.auditAfter(revision)).toMatchObject([{ actor: "apportion" }]);
      expect((await way.summary()).counts).toMatchObject({ running: 1, pending: 0 });
    }
  });

  test("finish a large import beside a steady stream of edits", { timeout: 180_000 }, async () => {
    const [importer, ...editors] = await create("busy");
    const upload = new Upload(1);
    let [attempts, edits, isImporting] = [0, 0, true];
    const editing = editors.map(async (editor, at) => {
      for (let weight = 1; isImporting && weight <= 20_000; weight++, edits++) {
        bodyOf(await editor.change([{ type: "setWeight", role: `editor${at}`, weight }]));
      }
    });
    const importing = upload
      .sendTo(importer, {
        onStage(stage) {
          if (stage === "reading") expect(++attempts, "attempts").toBeLessThanOrEqual(2);
        },
      })
      .finally(() => (isImporting = false));
    const [reply] = await Promise.all([importing, ...editing]);

    expect(bodyOf(reply).revision).toBeGreaterThan(2);
    for (const way of [importer, ...editors]) {
      expect((await way.summary()).revision).toBe(2 + edits);
      await upload.expectWholeIn(way);
    }
  });
});
