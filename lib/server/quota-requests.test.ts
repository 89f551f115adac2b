import { expect, test } from "vitest";
import { START } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import { LIMITS } from "@/lib/model/limits";
import { DAY } from "@/lib/model/spans";
import { answerRequest, askForQuota, listRequests, readInbox } from "./quota-requests";
import { sampleCluster } from "./sampler";
import type { Service } from "./service";
import { mesosService } from "./testing/mesos";
import { serviceWith } from "./testing/service";

const inbox = async (service: Service) => readInbox(service, await service.get("main"));

async function asking(more: object = {}) {
  const server = await serviceWith(
    c.node("n1", "32/4096"),
    c.limit("ci", "4/1024"),
    c.work("ci", "2", 5),
  );
  await sampleCluster(server.store, await server.state(), START);
  server.clock.now += 60_000;
  const lead = server.as(["lead", "ci"]).service;
  const request = await askForQuota(lead, "main", {
    role: "ci",
    limit: { cpu: 10 },
    reason: "Release week",
    ...more,
  });
  const answer = (body: object, by = server.service, options = {}) =>
    answerRequest(by, "main", request.id, body, options);
  return { ...server, lead, request, answer };
}

test("a temporary increase, from asking to lapsing", async () => {
  const { service, lead, request, answer, clock, state, audit } = await asking({
    expiresAt: new Date(START + 5 * DAY).toISOString(),
  });
  expect(request.use).toMatchObject({
    pending: 3,
    hoursAtLimit: 0.017,
    resources: { cpu: { now: 4, mean: 4, peak: 4 } },
  });
  expect([(await inbox(service)).count, (await inbox(lead)).count]).toEqual([1, 0]);
  await expect(answer({ decision: "approve" }, lead)).rejects.toMatchObject({ status: 403 });

  const amended = { decision: "approve", limit: { cpu: 8 } };
  const { digest, effects } = await answer(amended, service, { dryRun: true });
  expect(effects?.started).toMatchObject([{ count: 2 }]);
  await answer({ ...amended, digest });
  expect((await state()).roles.get("ci")?.record?.quotas.at(-1)?.limit).toEqual({
    cpu: 8e6,
    memory: 1024e3,
  });
  expect((await audit())[0]?.reason).toContain("Release week");
  expect(await inbox(lead)).toMatchObject({
    count: 1,
    answered: [{ status: "approved" }],
    lapsing: [],
  });
  await answer({ decision: "dismiss" }, lead);

  clock.now += 3 * DAY;
  const { count, lapsing } = await inbox(lead);
  expect([count, lapsing[0]?.message]).toEqual([
    1,
    "ci goes back to a limit of 4 cores and 1 GiB of memory. It holds 4 cores more than that: nothing is evicted, but new tasks will wait.",
  ]);
  clock.now += 2 * DAY;
  expect((await state()).roles.get("ci")).toMatchObject({
    running: 4,
    record: { quotas: [{ limit: { cpu: 4e6 } }] },
  });
  expect((await inbox(lead)).count).toBe(0);
});

test("an approval that loses to another answer changes no quota", async () => {
  const { answer, store, state, lead } = await asking();
  store.mishap = async () => void (await answer({ decision: "withdraw" }, lead));
  await expect(answer({ decision: "approve" })).rejects.toMatchObject({ code: "already-answered" });
  expect((await state()).cluster.revision).toBe(2);
});

test("only a sound request for one's own role is taken, and another team never sees it", async () => {
  const { lead, as, request } = await asking();
  const ask = (body: object) => askForQuota(lead, "main", { role: "ci", reason: "r", ...body });
  await expect(ask({})).rejects.toThrow("Give a new guarantee or limit.");
  await expect(ask({ guarantee: { cpu: 5 } })).rejects.toThrow("above the limit of 4 cores");
  await expect(ask({ role: "sales", limit: { cpu: 5 } })).rejects.toMatchObject({ status: 403 });
  for (let more = 0; more < 4; more++) await ask({ limit: { cpu: 5 } });
  await expect(ask({ limit: { cpu: 5 } })).rejects.toThrow("limit of 5 open requests");
  const other = as(["lead", "sales"]).service;
  expect((await inbox(other)).open).toEqual([]);
  await expect(
    answerRequest(other, "main", request.id, { decision: "withdraw" }),
  ).rejects.toMatchObject({ status: 404 });
});

test("on an observed cluster it gives the change to run, and stays open until the mirror shows it", async () => {
  const { load, service, state } = await mesosService();
  const mirror = (cpus: number) =>
    load({
      state: { slaves: [{ id: "a", hostname: "a", resources: { cpus: 16 } }], frameworks: [] },
      roles: {
        roles: [{ name: "ci", weight: 1, quota: { role: "ci", guarantee: {}, limit: { cpus } } }],
      },
    });
  const status = async () => (await listRequests(service, await state()))[0]?.status;
  await mirror(4);
  const { id } = await askForQuota(service, "main", { role: "ci", limit: { cpu: 9 }, reason: "r" });
  const { request } = await answerRequest(service, "main", id, { decision: "approve" });
  expect(request.answer?.script).toContain('"limits":{"cpus":{"value":9}}');
  await mirror(5);
  expect(await status()).toBe("approved-elsewhere");
  await mirror(9);
  expect(await status()).toBe("approved");
  await mirror(4);
  expect(await status()).toBe("approved");
});

test("an approval neither prolongs an earlier increase nor cuts it short", async () => {
  const inDays = (days: number) => new Date(START + days * DAY).toISOString();
  const { service, lead, answer, clock, state } = await asking({ expiresAt: inDays(1) });
  await answer({ decision: "approve" });
  for (const more of [{ limit: { memory: 2048 }, expiresAt: inDays(2) }, { limit: { cpu: 6 } }]) {
    const { id } = await askForQuota(lead, "main", { role: "ci", reason: "More", ...more });
    await answerRequest(service, "main", id, { decision: "approve" });
  }
  for (const [cpu, memory] of [
    [10e6, 2048e3],
    [6e6, 2048e3],
    [6e6, 1024e3],
  ]) {
    expect((await state()).roles.get("ci")?.record?.quotas.at(-1)?.limit).toEqual({ cpu, memory });
    clock.now += DAY;
  }
});

test("one asker has only so many requests open", async () => {
  const { lead } = await asking();
  const ask = (at: number) =>
    askForQuota(lead, "main", { role: `ci/r${at}`, limit: { cpu: 1 }, reason: "More" });
  for (let at = 1; at < LIMITS.openRequestsPerAsker; at++) await ask(at);
  await expect(ask(0)).rejects.toThrow("open requests from one asker");
});
