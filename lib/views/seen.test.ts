import { expect, test } from "vitest";
import * as c from "@/lib/engine/testing/commands";
import type { CommandInput } from "@/lib/model/commands";
import { runToEnd } from "@/lib/model/steps";
import { itemsOf } from "@/lib/server/testing/fabric";
import { serviceWith } from "@/lib/server/testing/service";
import { readTrail } from "@/lib/server/trail";
import { explanationOf } from "./api/explanation";
import { FOR_A_FORM } from "./api/impact";
import { listNodes } from "./api/nodes";
import { listRoles } from "./api/roles";
import { listShares } from "./api/shares";
import { overviewView } from "./pages/overview";
import { sharesView } from "./pages/shares";

async function tenants(...setup: CommandInput[]) {
  const server = await serviceWith(...setup);
  const lead = server.as(["lead", "eng/ci"]);
  const explain = async () =>
    runToEnd(
      explanationOf(await lead.state(), { workload: "eng/ci", fixes: true }, server.clock.now),
    );
  return { ...server, lead, explain };
}

test("the nodes' load and a role's due are true, with everyone else as others", async () => {
  const work = [
    c.work("eng/ci", "1", 3),
    c.work("eng/web", "1", 2),
    c.work("sales", "1", 40),
    c.weight("sales", 3),
  ];
  const { lead, state } = await tenants(...c.nodes(2, "8"), c.reserve("n1", "ops", "2"), ...work);
  const [seen, whole] = [await lead.state(), await state()];
  expect(itemsOf(listNodes(seen, {}))).toEqual(itemsOf(listNodes(whole, {})));
  expect(itemsOf(listRoles(seen, {})).map(({ path }) => path)).toEqual(["eng", "eng/ci"]);
  expect(itemsOf(listShares(seen, {}))).toEqual(itemsOf(listShares(whole, { role: "eng/ci" })));
  const [cpu] = overviewView(seen, 0).loads;
  expect(cpu!.requestedBy.map(({ role, amount }) => [role?.path, amount])).toEqual([
    ["eng/ci", 2e6],
    ["others", 12e6],
  ]);
  expect(
    sharesView(seen, { page: 1 }).rows.map(({ role, holding }) => [role.path, holding]),
  ).toEqual([
    ["eng/ci", 2e6],
    ["others", 12e6],
  ]);
  expect(listNodes(seen, { role: "sales" }).rows).toEqual([]);
  expect(listNodes(seen, { workload: "sales" }).rows).toEqual([]);
});

test.each([
  [c.guarantee("sales", "7"), "the guarantee of others is still owed 7 cores"],
  [c.reserve("n1", "sales", "7"), "a reservation keeps 7 cores idle for others"],
  [c.work("sales", "1", 1, { ports: c.ports(2000), node: "n1" }), "port 2000 held by others"],
])("a reason keeps its numbers, and loses its holder: %#", async (obstacle, words) => {
  const { explain } = await tenants(
    c.node("n1", "8"),
    obstacle,
    c.work("eng/ci", "2", 1, { ports: c.ports(2000) }),
  );
  const explanation = await explain();
  expect(explanation.message).toContain(words);
  expect(JSON.stringify(explanation)).not.toContain("sales");
});

test("a lead's fixes are theirs to apply, and a higher limit becomes a request", async () => {
  const { lead, explain } = await tenants(
    c.node("n1", "16"),
    c.limit("eng/ci", "7"),
    c.work("eng/ci", "4", 2),
  );
  const { fixes, requests } = await explain();
  expect(requests).toMatchObject([{ role: "eng/ci", limit: { cpu: 8 }, starts: 1 }]);
  expect(fixes.map(({ summary }) => summary)).toEqual([
    "Lower its CPU request from 4 cores to 3 cores.",
  ]);
  await lead.change([...fixes[0]!.commands]);
  expect((await explain()).code).toBeNull();
});

test("a preview counts others' tasks, and names none", async () => {
  const { lead, change } = await tenants(c.node("n1", "8"), c.work("eng/ci", "1", 8));
  await change([c.work("sales", "1", 2), c.work("ops", "1", 2)]);
  const preview = await lead.change([c.scale("eng/ci", 5)], { dryRun: true, impact: FOR_A_FORM });
  expect(preview.effects.started).toEqual([{ workload: "others", role: "others", count: 3 }]);
  expect(JSON.stringify(preview)).not.toMatch(/sales|ops/);
});

test("the trail has one's own changes whole, a shared one in part, and no other", async () => {
  const { lead, change } = await tenants(c.work("sales", "1"));
  await change([c.limit("eng/ci", "4")], { reason: "agreed" });
  for (let count = 2; count < 150; count++) await change([c.scale("sales", count)]);
  await change([c.limit("sales", "4"), c.limit("eng/ci", "9")], { reason: "taken from sales" });
  const { entries, before } = await readTrail(lead.service, "main", undefined, 5);
  expect(entries).toMatchObject([
    { summary: "Changed role eng/ci", isPart: true, detail: { editCount: 1 } },
    { summary: "Set the quota of eng/ci", reason: "agreed" },
  ]);
  expect([JSON.stringify(entries).includes("sales"), before]).toEqual([false, undefined]);
});

test("a lead who also views the whole cluster gets a request where a fix is beyond them", async () => {
  const server = await serviceWith(
    c.node("n1", "8"),
    c.limit("eng/ci", "2"),
    c.work("eng/ci", "1", 4),
  );
  const { service, state } = server.as(["viewer"], ["lead", "eng/ci"]);
  const asked = { workload: "eng/ci", fixes: true };
  const { fixes, requests } = runToEnd(
    explanationOf(await state(), asked, server.clock.now, service.require("main", "read")),
  );
  expect(requests[0]).toMatchObject({ role: "eng/ci", limit: { cpu: expect.any(Number) } });
  expect(fixes.flatMap(({ commands }) => commands.map(({ type }) => type))).not.toContain(
    "setQuota",
  );
});

test("callers who share only some of their grants do not share a view", async () => {
  const { as, lead } = await tenants(c.work("eng/ci", "1"), c.work("sales", "1"));
  const wider = as(["lead", "eng/ci"], ["viewer", "sales"]);
  const seen = [await wider.state(), await lead.state(), await wider.state()];
  expect(seen.map(({ workloads }) => workloads.size)).toEqual([2, 1, 2]);
});

test("a refinement shows whose reservation it refines, but not that one's principal or labels", async () => {
  const claim = { role: "eng", principal: "finance", labels: { deal: "merger" } };
  const { lead } = await tenants(
    c.node("n1", "8"),
    c.reserve("n1", "eng", "4", claim),
    c.reserve("n1", "eng/ci", "2", { refines: [claim] }),
  );
  expect((await lead.state()).reservations.get("r2")?.record.refines).toEqual([
    { role: "eng", kind: "dynamic", labels: {} },
  ]);
});
