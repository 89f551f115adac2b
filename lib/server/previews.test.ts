import { describe, expect, test } from "vitest";
import { decide } from "@/lib/engine/decide";
import { findingsOf } from "@/lib/engine/findings/all";
import { recordsOf } from "@/lib/engine/records";
import { hoursIn } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import { applyBatch, emptyWorld } from "@/lib/engine/testing/naive/model";
import { randomCommand, randomHabits } from "@/lib/engine/testing/random-commands";
import { parseCommand } from "@/lib/model/parse";
import { runToEnd } from "@/lib/model/steps";
import { publicNode, publicReservation, publicRole, publicWorkload } from "@/lib/views/api/records";
import { differenceOf } from "@/lib/views/pages/differences";
import { serviceWith } from "./testing/service";
import { undoFor } from "./undo";

const impact = { listed: 1_000, explained: 1 };
type Server = Awaited<ReturnType<typeof serviceWith>>;
const preview = async ({ change }: Server, ...commands) =>
  (await change(commands, { dryRun: true, impact })).impact!;

/** Random commands that the naive model accepts, one at a time. */
async function forRandomEdits(
  seeds: number,
  check: (server: Server, command: unknown) => Promise<void>,
) {
  for (let seed = 1; seed <= seeds; seed++) {
    const [server, habits] = [await serviceWith(), randomHabits(seed)];
    let world = emptyWorld();
    for (let step = 0; step < 30; step++) {
      const command = randomCommand(habits, seed * 100 + step, world, server.clock.now);
      const verdict = applyBatch(world, [parseCommand(command)], server.clock.now);
      if (!verdict.accepted) continue;
      world = verdict.world;
      await check(server, command);
    }
  }
}

describe("a preview", () => {
  test("equals its commit, findings and all", { timeout: 120_000 }, async () => {
    await forRandomEdits(10, async ({ change, state, clock }, command) => {
      const found = async () =>
        new Map(
          findingsOf(await state(), clock.now).map((one) => [
            `${one.kind} ${one.resource} ${one.subject.name}`,
            one.describe(),
          ]),
        );
      const before = await found();
      const tried = await change([command], { dryRun: true, impact });
      const done = await change([command], { digest: tried.digest, impact });
      expect(done).toEqual({ ...tried, revision: tried.revision + 1 });
      const after = await found();
      const beyond = (one, two) =>
        [...one].flatMap(([key, message]) => (two.has(key) ? [] : [message])).sort();
      const said = ({ first }) => first.map(({ message }) => message).sort();
      expect([said(tried.impact!.appear), said(tried.impact!.clear)]).toEqual([
        beyond(after, before),
        beyond(before, after),
      ]);
      for (const { role, after: standing } of tried.impact!.roles) {
        expect(standing?.running).toBe((await state()).roles.get(role)?.running);
      }
    });
  });

  test("gives each role's headroom and share, before and after", async () => {
    const server = await serviceWith(c.node("n1", "20"), c.limit("a", "4"), c.work("a", "2", 5));
    const { roles, clear, note } = await preview(server, c.limit("a", "16"));
    expect(roles).toMatchObject([
      {
        role: "a",
        before: { left: { cpu: 0 }, share: 0.2, dueBusy: 4 },
        after: { left: { cpu: 6 }, share: 0.5, dueBusy: 16 },
      },
    ]);
    expect([note, clear.first.map(({ kind }) => kind)]).toEqual([
      undefined,
      ["role-near-limit", "work-pending"],
    ]);
  });

  test.each([
    [c.weight("t/a", 3), "Nobody is competing for CPU: no work of t/a or its siblings is waiting."],
    [c.weight("solo/x", 3), "A weight counts only among siblings, and solo/x has none."],
    [c.weight("t", 3), "Nothing is evicted for a weight"],
    [c.limit("t/a", "9"), "No work of t/a is waiting"],
    [c.limit("big", "99"), "big would still wait. Needs 50 cores, more than any node"],
    [c.scale("t/a", 1), "Everything is already as this would make it."],
    [c.node("n2", "1"), "It makes no room for the 1 waiting task"],
  ])("of %j says why nothing changes", async (command, note) => {
    const server = await serviceWith(
      c.node("n1", "8"),
      c.work("t/a", "1"),
      c.work("t/b", "1"),
      c.work("big", "50"),
    );
    expect((await preview(server, command)).note).toContain(note);
  });
});

test("a role is listed when it loses the last of a resource that the cluster had", async () => {
  const gpu = { type: "putNode", name: "g", capacity: { gpu: 1 } };
  const held = { type: "reserve", node: "g", role: "ml", resources: { gpu: 1 } };
  const { change } = await serviceWith(gpu, held);
  const tried = await change([{ type: "removeNode", node: "g" }], { dryRun: true, impact });
  expect(tried.impact!.roles.map(({ role }) => role)).toEqual(["ml"]);
});

describe("undo", () => {
  const recordsIn = async ({ state }: Server) => {
    const { cluster, nodes, roles, reservations, workloads } = recordsOf(await state());
    const byJson = (records) =>
      records
        .map((one) =>
          JSON.stringify(one, (_, part) =>
            part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part,
          ),
        )
        .sort();
    return [
      ...byJson([
        cluster.settings,
        ...cluster.nodeTypes,
        ...nodes.map(publicNode),
        ...workloads.map(publicWorkload),
      ]),
      ...byJson([
        ...roles.map((one) => [one.path, publicRole(one)]),
        ...reservations.map(publicReservation),
      ]),
    ];
  };

  test(
    "puts back the records of any edit, unless the cluster refuses",
    { timeout: 120_000 },
    async () => {
      let undone = 0;
      await forRandomEdits(10, async (server, command) => {
        const before = await recordsIn(server);
        const { revision } = await server.change([command]);
        const undo = await undoFor(server.service, "main", String(revision)).catch(
          (error) => error,
        );
        if (undo.code) return expect(undo.message).toContain("it changed no record");
        const tried = await server
          .change(undo.commands, { dryRun: true, impact })
          .catch((error) => error);
        if (tried.code) return expect(tried.status, tried.message).toBe(409);
        // On a copy, so that the run goes on from the edit.
        const { state } = runToEnd(
          decide(
            await server.state(),
            undo.commands.map((one) => parseCommand(one)),
            server.clock.now,
          ),
        );
        expect(
          await recordsIn({ ...server, state: async () => state }),
          JSON.stringify(command),
        ).toEqual(before);
        undone++;
      });
      expect(undone).toBeGreaterThan(150);
    },
  );

  test("of a new node does not take a later reservation along", async () => {
    const { change, service } = await serviceWith(c.node("n1", "8"));
    await change([c.node("n2", "8"), c.reserve("n2", "a", "1")]);
    expect((await undoFor(service, "main", "3")).commands).toHaveLength(1);
    await change([c.reserve("n2", "b", "1")]);
    await expect(undoFor(service, "main", "3")).rejects.toThrow(
      "reservation r2 has been made on node n2 since",
    );
    await change([{ type: "removeNode", node: "n2" }]);
    await expect(undoFor(service, "main", "3")).rejects.toThrow("n2 has been removed since");
  });

  test.each([
    [
      "an edit",
      [c.node("n2", "9", { nodeType: "web" }), { type: "labelNode", node: "n2", remove: ["ssd"] }],
    ],
    ["its removal", [{ type: "removeNode", node: "n2" }]],
    [
      "an edit of its type that reached it",
      [{ type: "putNodeType", name: "web", labels: { rack: "b" } }],
    ],
  ])("of %s gives a node back no label that it had shed", async (_what, commands) => {
    const { service, change, state } = await serviceWith(
      { type: "putNodeType", name: "web", labels: { ssd: "true", rack: "a" } },
      c.node("n2", "8", { nodeType: "web" }),
      { type: "labelNode", node: "n2", remove: ["ssd"] },
    );
    const { revision } = await change(commands);
    await change((await undoFor(service, "main", String(revision))).commands);
    expect((await state()).nodes.get("n2")!.record.labels).toEqual({ rack: "a" });
  });

  test("says when it is no longer possible", async () => {
    const { change, service, clock } = await serviceWith(c.node("n1", "8"));
    const why = (revision: number) =>
      undoFor(service, "main", String(revision)).catch((error) => error.message);
    await change([c.limit("a", "4", { expiresAt: hoursIn(1) })]);
    await change([c.limit("a", "6")]);
    expect(await why(3)).toBe("This cannot be undone: role a has changed since.");
    clock.now += 2 * 3_600_000;
    expect(await why(4)).toBe("This cannot be undone: what role a was before has expired.");
    expect(await why(9)).toBe("The audit trail has no such revision.");
  });
});

test("an entry of the trail reads as its fields, before and after", async () => {
  const { change, audit } = await serviceWith(c.limit("a", "4/2048"));
  await change([c.limit("a", "6/2048"), c.weight("a", 2)]);
  expect((await audit())[0]!.detail.edits.map(differenceOf)).toEqual([
    {
      record: "role a",
      fate: "changed",
      fields: [
        { field: "CPU limit", before: "4 cores", after: "6 cores" },
        { field: "weight", before: undefined, after: "2" },
      ],
    },
  ]);
});
