import { describe, expect, test } from "vitest";
import { recordsOf } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import { hoursIn } from "@/lib/engine/testing/cluster";
import * as make from "@/lib/engine/testing/commands";
import { Random } from "@/lib/engine/testing/random";
import { randomCommand, randomHabits } from "@/lib/engine/testing/random-commands";
import { snapshotOf } from "@/lib/engine/testing/snapshot";
import { writeExport } from "@/lib/formats/export/write";
import { isRefusal } from "@/lib/model/refusal";
import { applyChanges, createCluster } from "./changes";
import { Judge } from "./testing/judge";
import { serviceWith, startService } from "./testing/service";

const { node, ports, reserve, work } = make;

const exported = (state: ClusterState) => [...writeExport(recordsOf(state))].join("");

function booksOf(state: ClusterState) {
  const { cluster, ...books } = snapshotOf(state);
  return { ...books, cluster: { ...cluster, id: "", incarnation: "", revision: 0 } };
}

/** One of everything that a file can hold. */
async function varied() {
  const server = await serviceWith(
    make.settings({ strategy: "pack", loadMetrics: ["load"] }),
    node("n1", "8/1024", { labels: { 'é"\uFFFD': "a\nb" }, faultDomain: "east" }),
    node("n2", "2/1024"),
    reserve("n1", "db", "2", { ports: ports(5432), note: "Primary", expiresAt: hoursIn(9) }),
    reserve("n1", "idle", "1", { kind: "static" }),
    make.limit("db", "4"),
    make.limit("db", "3", { expiresAt: hoursIn(5) }),
    make.weight("web", 0.3),
    work("db", "1", 1, { ports: ports(5432) }),
    work("fabric", "1", 2, { process: "host", node: "n1" }),
    work("log", "0.1", 1, { replicas: "everyNode", containers: [{ name: "c", cpuShares: 2 }] }),
    work("web", "1", 9, { limits: { cpu: "unlimited" } }),
  );
  server.clock.now += 1_234;
  await server.change([make.finish("web", 1), make.nodeState("n2", "cordoned")]);
  return { ...server, file: exported(await server.state()) };
}

test("a setting that an export lacks takes its default", async () => {
  const { upload, file } = await varied();
  const { cluster } = await upload("copy", { file: file.replace('"strategy":"pack",', "") });
  expect(cluster.settings).toMatchObject({ strategy: "spread", loadMetrics: ["load"] });
});

test("an export comes back equal in every record, also after a restart", async () => {
  const { upload, state, another, file, clock, audit } = await varied();
  clock.now += 5_000;
  const outcome = await upload("copy", { file });
  expect(outcome).toMatchObject({ revision: 1, files: [], cluster: { id: "copy", name: "main" } });
  expect(outcome.diagnostics).toEqual([
    {
      severity: "info",
      file: "file",
      message:
        'An export of "main", with 2 nodes, 5 roles, 2 reservations, 4 workloads and 13 tasks.',
    },
  ]);
  const copy = await (await another()).state("copy");
  expect(booksOf(copy)).toEqual(booksOf(await state()));
  expect(exported(copy)).toBe(file);
  expect((await audit("copy"))[0]?.summary).toBe("Imported file");
});

test("so does each of many random clusters, imported over the one before on two servers", async () => {
  const one = await startService();
  const two = await one.another();
  for (let seed = 1; seed <= 20; seed++) {
    const [habits, random, judge] = [randomHabits(seed), new Random(seed), new Judge()];
    const commands = [];
    for (let step = 0; step < 40; step++) {
      const command = randomCommand(habits, random.between(0, 2 ** 31), judge.world, one.clock.now);
      if (!judge.verdictOn([command], one.clock.now).accepted) continue;
      judge.adopt([command], one.clock.now);
      commands.push(command);
    }
    const id = `seed-${seed}`;
    await createCluster(one.service, { id });
    for (const command of commands) await applyChanges(one.service, id, { commands: [command] });
    const original = await one.state(id);
    await one.upload("copy", { file: exported(original) }, { replace: "true" });
    expect(booksOf(await one.state("copy")), id).toEqual(booksOf(original));
    expect(booksOf(await two.state("copy")), id).toEqual(booksOf(original));
  }
});

test("another server follows a replacement that moves a reservation off a removed node", async () => {
  const one = await serviceWith(node("old", "2"), reserve("old", "db", "1"));
  const two = await one.another();
  await two.state();
  const source = await (await serviceWith(node("new", "2"), reserve("new", "db", "1"))).state();
  await one.upload("main", { file: exported(source) }, { replace: "true" });
  expect(booksOf(await two.state())).toEqual(booksOf(source));
});

test("it replaces only an empty cluster unasked, and has a dry run, digest and key", async () => {
  const { upload, state, service, change, file } = await varied();
  await createCluster(service, { id: "empty" });
  expect((await upload("empty", { file })).revision).toBe(2);

  const original = booksOf(await state());
  await change([make.remove("web"), node("n3", "1")]);
  await expect(upload("main", { file })).rejects.toMatchObject({
    status: 409,
    message: expect.stringContaining("replace=true"),
  });
  const replace = { replace: "true" };
  const stale = await upload("main", { file }, replace, { dryRun: true });
  await change([node("n4", "1")]);
  await expect(
    upload("main", { file }, { ...replace, digest: stale.digest }),
  ).rejects.toMatchObject({ code: "stale-preview" });

  const { digest, effects } = await upload("main", { file }, replace, { dryRun: true });
  expect((await state()).nodes.size).toBe(4);
  const confirm = () => upload("main", { file }, { ...replace, digest }, { idempotencyKey: "k" });
  expect(await confirm()).toMatchObject({ revision: 6, effects });
  expect((await confirm()).revision).toBe(6);
  expect(booksOf(await state())).toEqual(original);
});

test("it is the only file of its import, and `replace` is for nothing else", async () => {
  const { upload, file } = await varied();
  const nodes = "name,cpu\na,1\n";
  await expect(upload("x", { file, nodes })).rejects.toThrow("the only file. Leave out nodes");
  await expect(upload("x", { nodes }, { replace: "true" })).rejects.toThrow("use removeMissing");
});

test("an option that no file has a use for is a warning", async () => {
  const { upload, file } = await varied();
  const options = { role: "web", scheduler: "other" };
  const warnings = async (id: string, texts: object) =>
    (await upload(id, texts, options)).diagnostics.filter((one) => one.severity === "warning");
  expect(await warnings("x", { file })).toMatchObject([
    { message: "These files take no option role and scheduler." },
  ]);
  expect(await warnings("y", { nodes: "name,cpu\na,1\n" })).toMatchObject([
    { message: "These files take no option scheduler." },
  ]);
});

describe("a damaged file", () => {
  /** Sets the value at a dotted path. */
  function damaged(file: string, path: string, value: unknown) {
    const document = JSON.parse(file);
    const keys = path.split(".");
    const last = keys.pop()!;
    keys.reduce((part, key) => part[key], document)[last] = value;
    return JSON.stringify(document).replaceAll("\uFFFD", "?");
  }

  const FAULTS: [path: string, value: unknown, message: string][] = [
    ["format", "other", "This is JSON, but not an exported cluster"],
    ["version", 2, "version: The file is of version 2, and this server reads version 1"],
    ["nodes", {}, "nodes: This must be a list"],
    ["nodes.1.name", "n1", 'nodes[1].name: "n1" comes twice'],
    ["nodes.0.capacity.cpu", -1, "nodes[0].capacity.cpu: Too small"],
    ["nodes.0.capacity.gpu", 500, "nodes[0].capacity.gpu: GPUs are whole"],
    ["nodes.0.ports", Array(30_000).fill(0), "nodes[0]: This is past the limit of 20,000 values"],
    ["nodes.0.state", "down", "tasks: node n1: it has taken tasks while down"],
    ["roles.0.quotas.0.expiresAt", 1, "roles[0].quotas.1.expiresAt: A quota must lapse before"],
    ["reservations.0.node", "n9", 'reservations[0].node: There is no node "n9"'],
    ["reservations.0.resources.cpu", 1, "tasks: node n1: r1 is overdrawn"],
    ["reservations.0.role", "web", "tasks: node n1: db draws on r1, which is not its to use"],
    ["reservations.1.ports", ports(5432), "reservations[1].ports: Another reservation has these"],
    ["cluster.settings", [], "cluster.settings: "],
    ["cluster.lastReservation", 1, "reservations[1].id: This is above `lastReservation`"],
    ["cluster.lastSubmission", 0, "tasks[0].submission: This is above `lastSubmission`"],
    ["workloads.0.replicas", 2, "workloads[0].replicas: The file holds 1 task of it"],
    ["workloads.0.replicas", 1e9, "past the limit of 250,000 replicas"],
    ["workloads.0.limits", { cpu: 1 }, "workloads[0].limits.cpu: The CPU limit of db"],
    ["tasks.0.workload", "gone", 'tasks[0].workload: There is no workload "gone"'],
    ["tasks.0.spec", 99, "tasks[0].spec: There is no spec 99"],
    ["tasks.0.spec", 1, "tasks[0].spec: Its role is not the workload's"],
    ["tasks.0.nodes", ["n2"], 'tasks[0].draws: Its node has no reservation "r1"'],
    ["tasks.0.startedAt", null, "tasks[0].startedAt: A task has a start if, and only if"],
    ["tasks.0.submittedAt", 9e15, "tasks[0].submittedAt: Too big"],
    ["tasks.1.nodes", ["n9"], 'tasks[1].nodes: There is no node "n9"'],
    ["tasks.1.guest", true, "fabric is a guest of a process that is not there"],
    ["tasks.2.index", 0, "tasks[2].index: A workload's tasks come once each"],
    ["tasks.3.pinnedTo", ["n2", "n1"], "tasks[3].pinnedTo: A task runs on another node"],
  ];

  test("is refused with the place and the cause, and creates nothing", async () => {
    const { upload, service, file } = await varied();
    for (const [path, value, message] of FAULTS) {
      const refusal = upload("copy", { file: damaged(file, path, value) });
      await expect.soft(refusal, path).rejects.toThrow(message);
    }
    await expect(upload("copy", { file: file.slice(0, -40) })).rejects.toThrow(
      /line \d+: This is not valid JSON/,
    );
    expect(await service.find("copy")).toBeUndefined();
  });

  test("never meets a fault of the server's, whatever value is changed", async () => {
    const { upload, file } = await varied();
    const pathsIn = (value: unknown): string[] =>
      Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, member]) => [
        key,
        ...pathsIn(member).map((path) => `${key}.${path}`),
      ]);
    const values = [undefined, null, 0, 1, 2 ** 53 - 1, "n2", "constructor", [], {}];
    const verdicts = new Set();
    for (const path of pathsIn(JSON.parse(file))) {
      for (const value of values) {
        const result = await upload(
          "copy",
          { file: damaged(file, path, value) },
          {},
          { dryRun: true },
        ).then(
          () => 200,
          (error) => (isRefusal(error) ? error.status : `${path} = ${value}: ${error.stack}`),
        );
        verdicts.add(result);
      }
    }
    expect([...verdicts].sort()).toEqual([200, 400, 413]);
  });
});
