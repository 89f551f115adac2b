import { describe, expect, test } from "vitest";
import { recordsOf } from "@/lib/engine/records";
import {
  node,
  nodeState,
  ports,
  quota,
  reserve,
  weight,
  work,
} from "@/lib/engine/testing/commands";
import { writeExport } from "@/lib/formats/export/write";
import { listReservations } from "@/lib/views/api/reservations";
import { clusterItem } from "@/lib/views/api/cluster";
import { listNodes } from "@/lib/views/api/nodes";
import { listRoles } from "@/lib/views/api/roles";
import { olderSlaves, olderState, READ_CALLS } from "@/lib/views/mesos/reads";
import { olderRoles } from "@/lib/views/mesos/roles";
import { applyChanges } from "./changes";
import { copyCluster } from "./copy";
import { jsonReply } from "./mesos/replies";
import { seed } from "./runtime";
import { itemsOf } from "./testing/fabric";
import { loadInto, mesosService, refusalOf } from "./testing/mesos";
import { serviceWith, startService } from "./testing/service";

const agent = (id: string, more = {}) => ({
  id,
  hostname: `host-${id}`,
  resources: { cpus: 4, mem: 4096, ports: "[31000-32000]" },
  ...more,
});

const task = (name: string, slave_id: string, more = {}) => ({
  ...{ id: `${name}.1`, name, slave_id, state: "TASK_RUNNING" },
  resources: { cpus: 1, mem: 512 },
  ...more,
});

const state = (slaves: unknown[], tasks: unknown[] = [], more = {}) => ({
  slaves,
  frameworks: [{ id: "f", name: "marathon", role: "web", tasks, ...more }],
});

describe("a state", () => {
  test("keeps tasks where they are, counts executors, and leaves out what has finished", async () => {
    const tasks = [
      task("api", "a", {
        resources: { cpus: 5, mem: 512 },
        limits: { cpus: "Infinity", mem: 1024 },
      }),
      task("pod", "b", { executor_id: "e" }),
      task("old", "b", { state: "TASK_FINISHED" }),
    ];
    const executors = [
      { executor_id: "e", slave_id: "b", resources: { cpus: 0.1, mem: 32, disk: 10 } },
      { executor_id: "idle", slave_id: "b", resources: { cpus: 0.2 } },
    ];
    const result = await loadInto({ s: state([agent("a"), agent("b")], tasks, { executors }) });
    expect(result.tasks.map(({ workload, node, requests }) => [workload, node, requests])).toEqual([
      ["marathon/api", "host-a", { cpu: 5, memory: 512 }],
      ["marathon/idle executor", "host-b", { cpu: 0.2 }],
      ["marathon/pod", "host-b", { cpu: 1.1, memory: 544, disk: 10 }],
    ]);
    expect(result.workloads[0]).toMatchObject({ role: "web", scheduler: "marathon" });
    expect(result.workloads[0]!.limits).toEqual({ memory: 1024 });
    expect(result.nodes[0]!.resources.cpu).toMatchObject({ capacity: 4, requested: 5, free: 0 });
  });

  test("does not count an inactive agent's room as free", async () => {
    const agents = [
      agent("a", { active: false }),
      agent("b", { deactivated: true }),
      agent("c", { deactivated: true, drain_info: { state: "DRAINED" } }),
      agent("d", { active: false }),
      agent("e"),
    ];
    const { nodes, cluster } = await loadInto({ s: state(agents, [task("api", "a")]) });
    expect(nodes.map((one) => one.state)).toEqual([
      "cordoned",
      "cordoned",
      "drained",
      "down",
      "active",
    ]);
    expect(cluster.resources.cpu).toMatchObject({ capacity: 20, requested: 1, free: 4 });
  });

  test("says where its totals disagree with its tasks, and what it leaves out", async () => {
    const resources = { cpus: 4, cpus_revocable: 2, ssd: "{a,b}", fpga: 2 };
    const agents = [agent("a", { resources, used_resources: { cpus: 0.5, mem: 512 } })];
    const { said, nodes } = await loadInto({
      s: state(agents, [task("api", "a"), task("lost", "z")]),
    });
    expect(said).toContain(
      "the agent host-a uses 0.5 cores, but its tasks and executors add up to 1 core.",
    );
    expect(said).toContain('The resource "cpus_revocable" is left out (1 agent: host-a)');
    expect(said).toContain('The resource "ssd" is left out');
    expect(said).toContain("does not list is left out (1 workload: lost)");
    expect(nodes[0]!.capacity).toEqual({ cpu: 4, fpga: 2 });
  });

  test("knows a scheduler that is a task of another", async () => {
    const file = state([agent("a")], [task("dev", "a")]);
    file.frameworks.push({ id: "g", name: "dev", role: "dev", tasks: [task("api", "a")] });
    expect((await loadInto({ file })).workloads).toMatchObject([
      { name: "dev/api", scheduler: "dev", role: "dev" },
      { name: "marathon/dev", scheduler: "marathon", hostsScheduler: "dev" },
    ]);
  });

  test.each([
    [state([agent("a", { resources: { cpus: -1 } })]), "s: slaves[0].resources.cpus: "],
    [state([agent("a")], [task("x", "a", { role: "a b" })]), "s: frameworks[0].tasks[0].role: "],
    [state([agent("a"), agent("a")]), "The agent a comes twice"],
    [
      state([agent("a")], [task("x", "a", { limits: { cpus: "inf" } })]),
      "cpus: A limit is a number",
    ],
    [{ slaves: 3 }, "slaves: This must be a list"],
    ['{"slaves": [\n{"id": "a",}\n]}', "s, line 2: This is not valid JSON"],
    [{ hello: 1 }, "This is JSON, but not an exported cluster"],
  ])("with a fault is refused, with its place: %#", async (file, message) => {
    expect(await refusalOf({ s: file })).toContain(message);
  });

  test("with ports in many ranges can be exported and imported again", async () => {
    const ranges = Array.from({ length: 300 }, (_, at) => `${2 * at + 1}-${2 * at + 1}`);
    const server = await mesosService();
    await server.load({ s: state([agent("a", { resources: { ports: `[${ranges.join()}]` } })]) });
    await server.upload("copy", {
      file: [...writeExport(recordsOf(await server.state()))].join(""),
    });
    expect((await server.state("copy")).nodes.get("host-a")?.record.ports).toHaveLength(300);
  });

  test("is read from an event stream as it was sent, or as PowerShell saves it", async () => {
    const { state: current } = await serviceWith(node("n", "4/1024"), work("a", "1/8"));
    const get_state = await jsonReply(READ_CALLS.get("GET_STATE")!(await current())).json();
    const records = [{ type: "SUBSCRIBED", subscribed: { get_state } }, { type: "HEARTBEAT" }]
      .map((record) => JSON.stringify(record))
      .map((text) => `${text.length}\n${text}`);
    const wide = Buffer.from(
      `\uFEFF${JSON.stringify({ get_state }, null, 2).replaceAll("\n", "\r\n")}`,
      "utf16le",
    );
    for (const file of [records.join(""), records[0], wide]) {
      expect((await loadInto({ file })).roles.a!.requested).toMatchObject({ cpu: 1, memory: 8 });
    }
  });
});

test("quotas come from any version's files, and alone they leave the rest of the snapshot", async () => {
  const { load } = await mesosService();
  const old = { roles: [{ name: "web", weight: 2, quota: { guarantee: { cpus: 2, disk: 0 } } }] };
  const first = await load({ s: state([agent("a")], [task("api", "a")]), old });
  expect(first.roles.web).toMatchObject({ weight: 2, running: 1 });
  expect([first.roles.web!.guarantee, first.roles.web!.limit]).toEqual([{ cpu: 2 }, { cpu: 2 }]);
  const configs = [{ role: "web", limits: { cpus: { value: 3 }, gpus: { value: 0 } } }];
  const { web } = (await load({ quota: { infos: [{ role: "web" }], configs } })).roles;
  expect([web!.weight, web!.running, web!.guarantee, web!.limit]).toEqual([
    2,
    1,
    {},
    { cpu: 3, gpu: 0 },
  ]);
});

test("a state that comes without /roles says whose quotas and weights it drops", async () => {
  const { load } = await mesosService();
  const s = state([agent("a")], []);
  const roles = { roles: [{ name: "web", weight: 2 }] };
  await load({ s, roles });
  expect((await load({ s, roles })).said).not.toContain("dropped");
  expect((await load({ s })).said).toContain(
    "warning: The last snapshot's quotas or weights for web are dropped",
  );
});

describe("an observed cluster", () => {
  const snapshot = state([agent("a"), agent("b")], [task("api", "a"), task("db", "b")]);

  test("is replaced by the next import, which tells only what differs", async () => {
    const { load, clock, another, state: current } = await mesosService();
    await load({ snapshot });
    clock.now += 60_000;
    const next = await load({ s: state([agent("a")], [task("api", "a"), task("new", "a")]) });
    expect(next.effects).toMatchObject({
      started: [{ workload: "marathon/new" }],
      stopped: [{ workload: "marathon/db" }],
      moved: [],
    });
    expect(next.cluster).toMatchObject({
      counts: { nodes: 1 },
      mirror: { at: new Date(clock.now).toISOString() },
    });
    const exported = async (of) => [...writeExport(recordsOf(await of()))].join("");
    expect(await exported((await another()).state)).toEqual(await exported(current));
    const copy = await loadInto({ file: await exported(current) });
    expect(copy.cluster).toEqual({ ...next.cluster, revision: 1 });
  });

  test("takes dry runs, refuses edits, and can be copied into one that takes them", async () => {
    const { load, change, service } = await mesosService();
    await load({ snapshot });
    const drain = [nodeState("host-a", "drained")];
    const moved = [{ workload: "marathon/api", role: "web", count: 1 }];
    expect((await change(drain, { dryRun: true })).effects.moved).toEqual(moved);
    const refused = {
      code: "observed",
      message: expect.stringContaining("/api/v1/clusters/main/copy"),
    };
    await expect(change(drain)).rejects.toMatchObject(refused);
    await expect(
      load({ "nodes.csv": "name,cpu capacity,memory capacity\nn,1,1GiB" }),
    ).rejects.toMatchObject(refused);

    const copy = await copyCluster(service, "main", { id: "copy" });
    expect(copy).toMatchObject({ mode: "managed", mirror: undefined, counts: { running: 2 } });
    expect((await applyChanges(service, "copy", { commands: drain })).effects.moved).toEqual(moved);
    await expect(copyCluster(service, "main", { id: "copy" })).rejects.toMatchObject({
      status: 409,
    });
  });

  test("takes the place of a managed one only when told to", async () => {
    const { load } = await mesosService();
    await load({ "nodes.csv": "name,cpu capacity,memory capacity\nn,1,1GiB" });
    await expect(load({ snapshot })).rejects.toMatchObject({ code: "already-exists" });
    expect((await load({ snapshot }, { replace: "true" })).nodes).toHaveLength(2);
  });
});

describe("what the operator API serves imports back", () => {
  async function demo() {
    const { service } = await startService();
    await seed(service);
    return service.get("demo");
  }

  async function awkward() {
    const { state: current, change } = await serviceWith(
      ...[
        node("n1", { cpu: 8, memory: 4096, fpga: 2 }),
        node("n2", "4/1024"),
        node("n3", "4/1024"),
      ],
      work("a/x", "1/64", 1, { node: "n1" }),
    );
    await change([
      reserve("n1", "a", "3/512", { ports: ports(2000, 2005), principal: "p", labels: { k: "v" } }),
      reserve("n1", "a/x", "1/128", {
        refines: [{ role: "a", principal: "p", labels: { k: "v" } }],
      }),
      reserve("n2", "b", "2/256", { kind: "static" }),
      work("a/y", "0.5/32", 1, { ports: ports(2001) }),
      work("b", "1/64", 2, { acceptedRoles: ["*"] }),
      ...[quota("a", "6/2048"), weight("b", 2.5), nodeState("n3", "down")],
    ]);
    return current();
  }

  const summaryOf = (of) => ({
    resources: Object.entries(clusterItem(of).resources).map(
      ([name, { capacity, requested, reserved, free }]) => [
        name,
        capacity,
        requested,
        reserved,
        free,
      ],
    ),
    nodes: itemsOf(listNodes(of, {})).map(({ name, agentId, state, tasks, ports, labels }) => [
      name,
      agentId,
      state,
      tasks,
      ports,
      labels,
    ]),
    roles: itemsOf(listRoles(of, {})).map(
      ({ path, weight, guarantee, limit, consumed, running }) => [
        path,
        weight,
        guarantee,
        limit,
        consumed,
        running,
      ],
    ),
    reservations: itemsOf(listReservations(of, {}, 0))
      .map(({ node, role, kind, resources, ports, idle, principal, labels, refines }) =>
        JSON.stringify([node, role, kind, resources, ports, idle, principal, labels, refines]),
      )
      .sort(),
  });

  test.each([demo, awkward])("%o", async (make) => {
    const original = await make();
    const roles = await jsonReply(olderRoles(original)).text();
    const older = {
      state: await jsonReply(olderState(original)).text(),
      slaves: await jsonReply(olderSlaves(original, undefined)).text(),
    };
    const v1 = {
      state: await jsonReply({ get_state: READ_CALLS.get("GET_STATE")!(original) }).text(),
    };
    for (const files of [older, v1]) {
      const { load, state: imported } = await mesosService();
      expect((await load({ ...files, roles })).said).not.toContain("warning");
      expect(summaryOf(await imported())).toEqual(summaryOf(original));
    }
  });
});
