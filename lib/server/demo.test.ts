import { expect, test } from "vitest";
import { findingsOf } from "@/lib/engine/findings/all";
import { listNodes } from "@/lib/views/api/nodes";
import { listReservations } from "@/lib/views/api/reservations";
import { listRoles } from "@/lib/views/api/roles";
import { listSchedulers } from "@/lib/views/api/schedulers";
import { listWorkloads } from "@/lib/views/api/workloads";
import { apiPageOf, type Lister } from "@/lib/views/listing";
import { applyChanges } from "./changes";
import { seed } from "./runtime";
import { startService } from "./testing/service";

test("servers that start at once make one demo, and a deleted one stays deleted", async () => {
  const one = await startService();
  const two = await one.another();
  await Promise.all([seed(one.service), seed(two.service)]);
  expect(await one.store.versions()).toMatchObject([{ id: "demo", revision: 1 }]);
  await one.service.delete("demo");
  const restarted = await one.another();
  await seed(restarted.service);
  expect(await restarted.service.all()).toEqual([]);
});

test("each of the demo's Marathons has a role with a quota, and raising Jenkins's starts its agents", async () => {
  const { service } = await startService();
  await seed(service);
  const { items } = apiPageOf(listSchedulers(await service.get("demo"), {}), { limit: 100 });
  const nested = items.filter(({ parent }) => parent === "marathon");
  expect(nested.map(({ scheduler, role, left }) => [scheduler, role, left.cpu])).toEqual([
    ["marathon-development", "apps/development", 6],
    ["marathon-jenkins", "ci/jenkins", 2],
    ["marathon-staging", "apps/staging", 8],
    ["marathon-testing", "apps/testing", 3],
  ]);
  const commands = [{ type: "setQuota", role: "ci/jenkins", limit: { cpu: 60 } }];
  const { effects } = await applyChanges(service, "demo", { commands });
  expect(effects.started).toEqual([{ workload: "jenkins-agent", role: "ci/jenkins", count: 5 }]);
});

test("the demo has a story for each page", async () => {
  const { service, clock } = await startService();
  await seed(service);
  const state = await service.get("demo");
  const all = <Row, Item>(list: Lister<Row, Item>) =>
    apiPageOf(list(state, {}, clock.now), { limit: 100 }).items;
  const [nodes, roles, workloads] = [all(listNodes), all(listRoles), all(listWorkloads)];
  const role = (path: string) => roles.find((one) => one.path === path)!;
  const workload = (name: string) => workloads.find((one) => one.name === name)!;
  const findings = findingsOf(state, clock.now);
  const found = (kind: string) =>
    findings.filter((one) => one.kind === kind).map(({ subject }) => subject.name);

  expect(nodes).toHaveLength(24);
  expect(new Set(nodes.map(({ faultDomain }) => faultDomain)).size).toBe(3);
  expect(nodes.filter(({ resources }) => resources.gpu?.capacity)).toHaveLength(3);

  const spark = ["low", "medium", "high"].map((tier) => role(`analytics/${tier}`));
  expect(spark.map(({ weight }) => weight)).toEqual([1, 2, 3]);
  expect(spark.map(({ running }) => running)).toEqual([12, 24, 36]);
  expect(found("role-near-limit")).toContain("ci/jenkins");

  const reservations = all(listReservations);
  const ports = [{ begin: 9092, end: 9094 }];
  expect(reservations).toContainEqual(expect.objectContaining({ role: "kafka", ports }));
  expect(reservations).toContainEqual(
    expect.objectContaining({ role: "slave_public", node: "public-a1" }),
  );
  expect([workload("kafka-broker").pending, workload("edge-proxy").pending]).toEqual([0, 0]);

  const modes = workloads
    .filter(({ running }) => running > 0)
    .map(({ written }) => ["cpu" in written.requests, "cpu" in written.limits].join());
  expect(new Set(modes).size).toBe(4);
  expect(found("limits-over-capacity")).toContain("general-b2");
  expect(found("uncapped-beside-governed")).toEqual(["general-a3"]);

  // Held by a limit, too large for any node, and short of room that is owed to another role.
  expect(found("work-pending")).toEqual(
    expect.arrayContaining(["jenkins-agent", "pretrain", "finetune"]),
  );
  expect(role("ml/serving").owed.gpu).toBe(2);
});
