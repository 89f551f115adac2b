import { expect, test } from "vitest";
import { START } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import { Random } from "@/lib/engine/testing/random";
import { SHARDS } from "@/lib/model/history";
import { DAY, HOUR, MINUTE } from "@/lib/model/spans";
import { binOf, joinWaits, waitAt } from "@/lib/model/waits";
import { reportRows } from "@/lib/views/api/report";
import { readHistory, readReport } from "./history";
import { seed } from "./runtime";
import { sampleCluster } from "./sampler";
import { serviceWith, startService } from "./testing/service";

async function sampled() {
  const quota = c.guarantee("a/x", "6", { limit: { cpu: 8 } });
  const server = await serviceWith(c.node("n1", "32/65536"), quota, c.work("a/x", "2/2048", 1));
  server.clock.now = Math.ceil(START / DAY) * DAY;
  const pass = async (minutes: number) => {
    for (let count = 0; count < minutes; count++, server.clock.now += MINUTE) {
      await sampleCluster(server.store, await server.state(), server.clock.now);
    }
  };
  return { ...server, pass };
}

test("a report has the hours and the waits that can be worked out by hand", async () => {
  const { service, change, pass, clock } = await sampled();
  await pass(30);
  await change([c.scale("a/x", 5)]);
  await pass(30);
  // A gap counts for nothing, though a task waits through it.
  clock.now += HOUR;
  await change([c.finish("a/x", 0)]);
  await pass(1);
  const report = await readReport(service, "main", { period: "24h" });
  const minutes = (amount: number) => expect.closeTo(amount / 60, 2);
  expect(report.sampledHours).toEqual(minutes(61));
  expect(report.roles.map(({ role }) => role)).toEqual(["a", "a/x"]);
  expect(report.roles[1]).toMatchObject({
    requested: { cpu: minutes(30 * 2 + 31 * 8), memory: minutes(30 * 2 + 31 * 8) },
    idleGuarantee: { cpu: minutes(30 * 4) },
    hoursAtLimit: minutes(31),
    started: 5,
    waitP50: 0,
  });
  expect(report.roles[0]?.idleGuarantee).toEqual(report.roles[1]?.idleGuarantee);
  expect(report.roles[1]!.waitP95! / (90 * 60)).toBeCloseTo(1, 1);
  expect([...reportRows(report)]).toHaveLength(3);
});

test("a gap stays a gap, an edit is marked, and thinning keeps the peak", async () => {
  const { service, store, change, pass, clock } = await sampled();
  await pass(2);
  await change([c.scale("a/x", 4)]);
  await pass(1);
  await change([c.scale("a/x", 1)]);
  clock.now += 5 * MINUTE;
  await pass(1);
  const { items } = await readHistory(service, "main", { period: "2h", role: "a" });
  expect(
    items.map(({ at, resources }) => [new Date(at).getUTCMinutes(), resources.cpu?.requested]),
  ).toEqual([
    [0, 2],
    [1, 2],
    [2, 8],
    [8, 2],
  ]);
  expect(items.map(({ lastEdit }) => lastEdit).slice(1)).toEqual([
    undefined,
    "Scaled a/x to 4",
    "Scaled a/x to 1",
  ]);

  clock.now += 20 * DAY;
  await pass(1);
  const [old] = (await readHistory(service, "main", { period: "30d", role: "a/x" })).items;
  expect(old).toMatchObject({
    minutes: 4,
    resources: { cpu: { requested: 3.5, peak: 8, guarantee: 6, limit: 8 } },
  });
  for (const span of [1, 10, 60]) {
    const rows = await store.history("main", { span, shards: SHARDS, from: 0, to: 2 ** 30 });
    expect(new Set(rows.map(({ start }) => start)).size).toBe(1);
  }
});

test("of several servers, one writes each sample", async () => {
  const { store, state, another, service, clock } = await sampled();
  const [other, now] = [await another(), await state()];
  const written = await Promise.all(
    [store, other.store, store].map((one) => sampleCluster(one, now, clock.now)),
  );
  expect(written.filter(Boolean)).toHaveLength(1);
  clock.now += MINUTE;
  expect((await readHistory(service, "main", { period: "2h" })).items).toMatchObject([
    { minutes: 1 },
  ]);
});

test("a percentile of waits is within 5% of the exact one", () => {
  const random = new Random(1);
  const waits = Array.from({ length: 999 }, () => 10_000 * 1.01 ** random.between(0, 900)).sort(
    (one, two) => one - two,
  );
  const bins = waits.reduce((sum, wait) => joinWaits(sum, { [binOf(wait)]: 1 }), {});
  for (const fraction of [0.05, 0.5, 0.95]) {
    expect(
      Math.abs((waitAt(bins, fraction)! * 1000) / waits[Math.ceil(fraction * 999) - 1]! - 1),
    ).toBeLessThan(0.05);
  }
});

test("a new demo has a week of history, marked as simulated", async () => {
  const { service } = await startService();
  await seed(service);
  const report = await readReport(service, "demo", { period: "7d" });
  expect(report.simulated).toBe(true);
  expect(report.sampledHours).toBeGreaterThan(167);
  expect(report.roles.find(({ role }) => role === "ci/jenkins")?.hoursAtLimit).toBeGreaterThan(0);
});
