import { describe, expect, test } from "vitest";
import { guaranteedToChildren } from "@/lib/engine/guarantees";
import { consumed, roleAccount } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { START } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import { Random } from "@/lib/engine/testing/random";
import type { CommandInput } from "@/lib/model/commands";
import { isRefusal } from "@/lib/model/refusal";
import { serviceWith } from "@/lib/server/testing/service";
import { undoFor } from "@/lib/server/undo";
import { accessTo } from "./access";

const HOUR = 3_600_000;
const inHours = (hours: number) => ({ expiresAt: new Date(START + hours * HOUR).toISOString() });

async function leadOfEng(...setup: CommandInput[]) {
  const server = await serviceWith(c.node("n1", "100"), ...setup);
  return { ...server, lead: server.as(["lead", "eng"]) };
}

test("grants match whole segments, and add up within one cluster", () => {
  const grants = [
    { cluster: "a", role: "eng/ci", level: "lead" },
    { cluster: "a", role: "eng", level: "viewer" },
    { cluster: "a", role: "engine", level: "viewer" },
    { cluster: "b", level: "operator" },
  ] as const;
  expect(accessTo({ admin: false, grants }, "a")).toEqual({
    isAdmin: false,
    isOperator: false,
    sight: ["eng", "engine"],
    leads: ["eng/ci"],
  });
  expect(accessTo({ admin: false, grants }, "b")).toMatchObject({
    isAdmin: false,
    isOperator: true,
  });
  expect(accessTo({ admin: false, grants }, "c").sight).toEqual([]);
});

// prettier-ignore
test.each([
  ["another role's work", c.work("engine", "1"), 403, "not a lead of engine"],
  ["work with no role", c.workload("w"), 403, "not a lead of *"],
  ["work put on a node past every check", c.work("eng", "999", 1, { node: "n1" }), 403, "Only an operator"],
  ["a name that another team has", c.work("eng", "1", 1, { name: "sales" }), 409, /^That name is taken\.$/],
  ["another team's workload", c.scale("sales", 0), 404, 'There is no workload "sales".'],
  ["another team's reservation", c.release("r1"), 404, 'There is no reservation "r1".'],
  ["its own quota", c.limit("eng", "99"), 403, "Ask for more"],
  ["its own weight", c.weight("eng", 9), 403, "Ask for more"],
  ["force", c.limit("eng/a", "1", { force: true }), 403, "force"],
  ["a static reservation", c.reserve("n1", "eng", "1", { kind: "static" }), 403, "static"],
  ["room that no limit counts yet", c.reserve("off", "eng", "1"), 403, "cordoned"],
  ["a reservation past its limit", c.reserve("n1", "eng/a", "21"), 409, "eng 1 core past its limit"],
  ["giving a reservation away", c.amend("r2", { role: "sales" }), 403, "not a lead of sales"],
  ["growing a reservation past its limit", c.amend("r2", { resources: { cpu: 23 } }), 409, "past its limit"],
  ["a resource that nobody has", c.workload("w", { role: "eng", containers: [{ name: "a", limits: { x: 1 } }] }), 403, 'bring in "x"'],
  ["a quota on such a resource", c.limit("eng/a", "1", { limit: { x: 1 } }), 403, 'bring in "x"'],
  ["a guarantee where it has none", c.guarantee("eng/a", "5"), 403, "has 0 cores to divide"],
])("a lead is refused %s", async (_what, command, status, message) => {
  const { lead, state } = await leadOfEng(c.node("off", "8"), c.nodeState("off", "cordoned"), c.limit("eng", "22"),
    c.work("sales", "1"), c.reserve("n1", "sales", "4"), c.reserve("n1", "eng", "2"));
  for (const dryRun of [true, false]) {
    await expect(lead.change([command], { dryRun })).rejects.toThrow(message);
    await expect(lead.change([command], { dryRun })).rejects.toMatchObject({ status });
  }
  expect((await state()).cluster.revision).toBe(2);
});

test("a lead's reservation takes nothing that is owed to another role, though an operator's may", async () => {
  const { lead, change } = await leadOfEng(c.guarantee("sales", "90"));
  await lead.change([c.reserve("n1", "eng", "10")]);
  await expect(lead.change([c.reserve("n1", "eng", "1")])).rejects.toThrow(
    "1 core that is held for guarantees.",
  );
  await change([c.reserve("n1", "eng", "1")]);
});

test("a lead keeps a reservation longer only if it could be made anew", async () => {
  const { lead, change } = await leadOfEng(
    c.limit("eng", "10"),
    c.reserve("n1", "eng", "50", inHours(1)),
  );
  for (const later of [{ expiresAt: null }, inHours(2)]) {
    await expect(lead.change([c.amend("r1", later)])).rejects.toThrow(
      /^Keeping it past .* 40 cores past its limit/,
    );
  }
  await lead.change([c.amend("r1", inHours(0.5))]);
  await change([c.limit("eng", "50")]);
  await lead.change([c.amend("r1", { expiresAt: null })]);
});

test("nor, for a while or for good, on a node whose room no limit counts yet", async () => {
  const { lead } = await leadOfEng(
    c.reserve("n1", "eng", "50", inHours(1)),
    c.nodeState("n1", "cordoned"),
  );
  for (const later of [{ expiresAt: null }, inHours(2)])
    await expect(lead.change([c.amend("r1", later)])).rejects.toThrow("cordoned");
  await lead.change([c.amend("r1", inHours(0.5))]);
});

test("nor does it hand one there to another of its roles", async () => {
  const { lead } = await leadOfEng(c.reserve("n1", "eng/a", "2"), c.nodeState("n1", "cordoned"));
  await expect(lead.change([c.amend("r1", { role: "eng/b" })])).rejects.toThrow("cordoned");
});

test("a lead cannot take over work that it may only see", async () => {
  const server = await serviceWith(c.node("n1", "8"), c.work("sales", "1"));
  const takeOver = [c.work("eng", "1", 1, { name: "sales" })];
  await expect(server.as(["lead", "eng"], ["viewer", "sales"]).change(takeOver)).rejects.toThrow(
    "not a lead of sales",
  );
});

describe("dividing a guarantee", () => {
  const divided = (...more: CommandInput[]) =>
    leadOfEng(c.guarantee("eng", "20"), c.guarantee("eng/a", "20"), ...more);
  const move = [c.guarantee("eng/a", "10"), c.guarantee("eng/b", "10")];

  test("between idle children is the lead's to do", async () => {
    const { lead, audit } = await divided();
    await lead.change([...move, c.weight("eng/b", 3), c.limit("eng/c", "4")]);
    expect((await audit())[0]?.actor).toBe("token t");
  });

  test("from a busy child to an idle one is not, even if that one has work waiting", async () => {
    const { lead } = await divided(
      c.work("eng/a", "1", 20),
      c.work("sales", "1", 70),
      c.guarantee("ops", "10"),
    );
    await lead.change([c.work("eng/b", "1", 10)]);
    await expect(lead.change(move)).rejects.toThrow("would hold back 10 cores more CPU for eng");
    await lead.change([c.scale("eng/a", 10), ...move]);
  });

  test("nor with the work taken away and put back around the move", async () => {
    const work = c.work("eng/a", "1", 20);
    const { lead } = await divided(work);
    await expect(lead.change([c.remove("eng/a"), ...move, work])).rejects.toThrow(
      "would hold back 10 cores more",
    );
  });

  test("cannot rest on a quota that will lapse", async () => {
    const { lead, change } = await divided();
    const borrowed = [c.guarantee("eng/a", "0", inHours(1)), c.guarantee("eng/b", "20")];
    await expect(lead.change(borrowed)).rejects.toThrow(/^Once a quota lapses .* 40 cores/);
    await change([c.guarantee("eng", "30", inHours(2))]);
    await expect(lead.change([c.guarantee("eng/b", "10")])).rejects.toThrow("Once a quota lapses");
    await lead.change([c.guarantee("eng/b", "10", inHours(2))]);
  });

  test("cannot come back by undo", async () => {
    const { lead, change } = await divided();
    await change([c.guarantee("eng/a", "5")]);
    await change([c.guarantee("eng", "5")]);
    for (const revision of ["3", "4"]) {
      await expect(
        lead.change((await undoFor(lead.service, "main", revision)).commands),
      ).rejects.toSatisfy(isRefusal);
    }
  });
});

test("a lead's idempotency key never fetches someone else's reply", async () => {
  const { lead, change } = await leadOfEng(c.work("eng", "100"), c.work("sales", "100"));
  const options = { idempotencyKey: "k" };
  expect(JSON.stringify(await change([c.scale("eng", 0)], options))).toContain("sales");
  expect(JSON.stringify(await lead.change([c.scale("eng", 0)], options))).not.toContain("sales");
});

test("nor that of another lead who has the same name", async () => {
  const { lead, as } = await leadOfEng();
  const options = { idempotencyKey: "k" };
  await lead.change([c.work("eng", "1")], options);
  const { effects } = await as(["lead", "sales"]).change([c.work("sales", "1")], options);
  expect(effects.started).toEqual([{ workload: "sales", role: "sales", count: 1 }]);
});

test("whatever a lead sends, the role stays within what it was given, and others' records stay as they are", async () => {
  const others = ({ roles, workloads, reservations }: ClusterState) =>
    [roles.get("eng"), roles.get("sales"), workloads.get("sales"), reservations.get("r1")].map(
      (book) => book?.record,
    );
  let accepted = 0;
  for (let seed = 1; seed <= 6; seed++) {
    const random = new Random(seed);
    const given = c.guarantee("eng", "20", { limit: { cpu: 40 } });
    const { lead, state, clock } = await leadOfEng(
      given,
      c.guarantee("sales", "70"),
      c.work("sales", "1", 5),
      c.reserve("n1", "sales", "2"),
    );
    const before = others(await state());
    const command = (): CommandInput => {
      const [role, cores] = [
        random.pick(["eng", "eng/a", "eng/b", "eng/a/x", "sales"]),
        String(random.between(1, 24)),
      ];
      const expiry = random.chance(0.4)
        ? inHours((clock.now - START) / HOUR + random.between(1, 4))
        : {};
      const id = `r${random.between(1, 5)}`;
      return random.pick([
        ...[
          c.guarantee(role, cores, expiry),
          c.guarantee(role, "0", expiry),
          c.limit(role, cores, expiry),
        ],
        ...[c.work(role, "2", random.between(0, 12)), c.remove(role)],
        ...[
          c.reserve("n1", role, cores, expiry),
          c.release(id),
          c.amend(id, { role, resources: c.size(cores) }),
        ],
      ]);
    };
    for (let step = 0; step < 120; step++) {
      const batch = Array.from({ length: random.pick([1, 1, 2]) }, command);
      await lead.change(batch).then(
        () => accepted++,
        (error) => expect(error).toSatisfy(isRefusal),
      );
      if (random.chance(0.2)) clock.now += HOUR;
      const after = await state();
      expect(others(after), `seed ${seed}`).toEqual(before);
      expect(
        guaranteedToChildren(after, "cpu").get("eng") ?? 0,
        `seed ${seed}`,
      ).toBeLessThanOrEqual(20e6);
      expect(
        consumed(roleAccount(after.roles.get("eng"), "cpu")),
        `seed ${seed}`,
      ).toBeLessThanOrEqual(30e6);
    }
  }
  expect(accepted).toBeGreaterThan(150);
});
