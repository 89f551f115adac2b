import { expect, test } from "vitest";
import { hoursIn } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import { trialRows } from "@/lib/views/api/drafts";
import { applyDraft, tryDraft } from "./draft-trials";
import { createDraft, getDraft, listDrafts, updateDraft } from "./drafts";
import { mesosService } from "./testing/mesos";
import { serviceWith } from "./testing/service";

async function drafting(...steps: object[]) {
  const server = await serviceWith(
    ...["a/1", "a/2", "b/1"].map((faultDomain, at) => c.node(`n${at + 1}`, "10", { faultDomain })),
    c.guarantee("shop", "16", { limit: { cpu: 24 } }),
    c.limit("ci", "2"),
    c.work("shop", "4", 3),
    c.work("ci", "2", 3),
  );
  const draft = await createDraft(server.service, "main", { name: "Draft", steps });
  return { ...server, draft, trial: await tryDraft(server.service, "main", draft) };
}

const move = (cpu: number, more = {}) => ({
  kind: "moveQuota",
  from: "shop",
  to: "ci",
  amounts: { cpu },
  ...more,
});

test("moving quota is one batch with a reason, applied once", async () => {
  const { service, draft, trial, audit, another } = await drafting(move(3), move(1));
  expect(trial.commands.slice(2)).toMatchObject([
    { role: "shop", guarantee: { cpu: 12 }, limit: { cpu: 20 } },
    { role: "ci", guarantee: { cpu: 4 }, limit: { cpu: 6 } },
  ]);
  expect(trial.preview?.effects.started).toEqual([{ workload: "ci", role: "ci", count: 2 }]);
  const body = { reason: "Release week", digest: trial.preview?.digest };
  const other = (await another()).service;
  await Promise.allSettled([service, other].map((one) => applyDraft(one, "main", draft.id, body)));
  expect(await audit()).toMatchObject([{ revision: 3, reason: "Release week" }, {}, {}]);
  await expect(applyDraft(service, "main", draft.id, {})).rejects.toThrow(
    "has been applied, as revision 3",
  );
});

test("losing a zone shows what moves, what is stranded and which guarantee breaks, and changes nothing", async () => {
  const { trial, state } = await drafting({ kind: "lose", by: "FaultDomain", value: "a" });
  const { before, after, stranded, brokenGuarantees } = trial.preview!.impact!;
  expect(trial.summaries).toEqual(["Lose fault domain a: 2 nodes"]);
  expect([before.activeNodes, after.activeNodes, after.resources.cpu?.activeCapacity]).toEqual([
    3, 1, 10,
  ]);
  expect(stranded).toContainEqual(
    expect.objectContaining({
      workload: "shop",
      count: 1,
      reason: expect.stringContaining("Needs 4 cores"),
    }),
  );
  expect(brokenGuarantees).toContain(
    "shop would hold 8 of its guaranteed 16 cores, with work waiting.",
  );
  expect([...trialRows(trial)]).toContainEqual([
    "workload",
    "shop",
    "shop",
    "moved",
    null,
    1,
    "tasks",
    null,
  ]);
  expect((await state()).cluster.revision).toBe(2);
});

test("the limits of a batch stop a draft at the step that passes them", async () => {
  const rebalance = { kind: "commands", commands: [{ type: "rebalance", goal: "balance" }] };
  const { trial } = await drafting(...Array(9).fill(rebalance), move(1));
  expect(trial.refusal).toMatchObject({ step: 4, code: "too-large" });
  expect(trial.summaries).toHaveLength(5);
});

test("a move says where it lasts only as long as a temporary quota", async () => {
  const burst = { kind: "commands", commands: [c.limit("ci", "4", { expiresAt: hoursIn(1) })] };
  const { trial } = await drafting(burst, move(1));
  expect(trial.summaries[1]).toBe(
    "Move 1 core of quota from shop to ci (until its temporary quota ends)",
  );
});

test("on an observed cluster a draft is tried, but never applied", async () => {
  const { load, service } = await mesosService();
  const slaves = ["a", "b"].map((id) => ({ id, hostname: id, resources: { cpus: 4 } }));
  const tasks = [
    { id: "1", name: "api", slave_id: "a", state: "TASK_RUNNING", resources: { cpus: 1 } },
  ];
  await load({ state: { slaves, frameworks: [{ id: "f", name: "m", role: "web", tasks }] } });
  const steps = [{ kind: "lose", by: "NodeName", value: "a" }];
  const draft = await createDraft(service, "main", { name: "Lose a", steps });
  expect((await tryDraft(service, "main", draft)).preview?.effects.moved).toHaveLength(1);
  await expect(applyDraft(service, "main", draft.id, {})).rejects.toMatchObject({
    code: "observed",
  });
  expect((await getDraft(service, "main", draft.id)).applied).toBeUndefined();
});

test("a step sees those before it", async () => {
  const { trial } = await drafting(
    { kind: "addNodes", like: "n3", count: 2 },
    { kind: "lose", by: "FaultDomain", value: "b/1" },
  );
  expect(trial.summaries).toEqual(["Add 2 nodes like n3", "Lose fault domain b/1: 3 nodes"]);
});

test.each([
  [move(30), "shop has only 24 cores of CPU limit to give."],
  [move(14), "shop already consumes 12 cores"],
  [move(1, { from: "nobody" }), "nobody has no CPU guarantee or limit to give."],
  [{ kind: "lose", by: "rack", value: "9" }, "There is no rack 9."],
  [{ kind: "commands", commands: [c.remove("missing")] }, 'There is no workload "missing".'],
])("a refusal names its step: %j", async (step, message) => {
  const { trial } = await drafting({ kind: "addNodes", like: "n1", count: 1 }, step);
  expect(trial.refusal).toMatchObject({ step: 1, message: expect.stringContaining(message) });
});

test("a draft is stored, guards against a second editor, and goes with its cluster", async () => {
  const { service, store, draft, another } = await drafting();
  const edit = { name: "New", version: 1, steps: [move(1)] };
  await updateDraft(service, "main", draft.id, edit);
  const restarted = (await another()).service;
  expect(await getDraft(restarted, "main", draft.id)).toMatchObject({ ...edit, version: 2 });
  await expect(updateDraft(restarted, "main", draft.id, edit)).rejects.toMatchObject({
    code: "stale-draft",
  });
  expect(await listDrafts(service, "main")).toHaveLength(1);
  await service.delete("main");
  expect(await store.drafts("main")).toEqual([]);
});
