import { describe, expect, test } from "vitest";
import { CSV_KINDS } from "@/lib/model/imports";
import { parseCommand } from "@/lib/model/parse";
import { csvTemplate } from "./templates";
import { clusterOf } from "./testing/cluster";
import { read } from "./testing/read";

const has = (text) => expect.stringContaining(text);

describe("a first import", () => {
  test("the templates go in together, by their headers alone, and again change nothing", () => {
    const file = CSV_KINDS.map(csvTemplate).reverse();
    const first = read({ file });
    expect([...first.errors, ...first.warnings]).toEqual([]);
    expect(first.readings.map(({ kind, added }) => [kind, added.count])).toEqual([
      ["nodes", 3],
      ["roles", 3],
      ["reservations", 2],
      ["workloads", 4],
    ]);
    expect(first.commands[0]).toMatchObject({
      file: "file3.csv",
      line: 2,
      command: { capacity: { cpu: 16e6 } },
    });
    for (const { input, command } of first.commands) expect(command).toEqual(parseCommand(input));
    expect(read({ file }, { removeMissing: true }, clusterOf(first.inputs)).commands).toEqual([]);
  });

  test("every fault is listed at once, and nothing is applied", () => {
    const { commands, diagnostics } = read({
      nodes: ["name,cpu\na,4\n,4", "name,cpu\na,8"],
      roles: "role,weight,cpu_guarantee,cpu_limit\nx,0,8,4",
      reservations: "node,role,cpu\nb,x,1\na,*,1\na,x,0",
      workloads: "name,cpu,cpu_limit,node\nw,2,1,c\nw,1,1,",
    });
    expect(commands).toEqual([]);
    expect(diagnostics.map(({ file, line, message }) => `${file}:${line} ${message}`)).toEqual([
      'nodes.csv:3 Column "name": This row has no name.',
      'nodes1.csv:2 "a" is repeated: it is also on line 2 of nodes.csv.',
      'roles.csv:2 Column "cpu_limit": The CPU limit is below the guarantee: 4 against 8 cores.',
      has('roles.csv:2 Column "weight": A weight is a number above 0'),
      has('reservations.csv:2 Column "node": There is no node "b"'),
      has('reservations.csv:3 Column "role": Nothing can be reserved for *'),
      has("reservations.csv:4 This row reserves nothing"),
      has('workloads.csv:2 Column "cpu_limit": The CPU limit is below the request'),
      has('workloads.csv:2 Column "node": There is no node "c"'),
      'workloads.csv:3 "w" is repeated: it is also on line 2.',
    ]);
  });

  test("roles that differ only in case are pointed out", () => {
    expect(read({ workloads: "name,role\na,web\nb,Web\nc,Web" }).warnings).toEqual([
      has('3: "Web" and "web"'),
    ]);
  });
});

describe("importing again", () => {
  const ports = [{ begin: 80, end: 80 }];
  const containers = [{ name: "main", cpuShares: 2, requests: { cpu: 0.25 }, limits: {} }];
  const cluster = clusterOf([
    {
      type: "putNode",
      name: "a",
      capacity: { cpu: 8, gpu: 1 },
      ports,
      labels: { rack: "1", os: "x" },
    },
    { type: "putNode", name: "b", capacity: { cpu: 8 } },
    { type: "setNodeState", node: "b", state: "cordoned" },
    { type: "setQuota", role: "web", guarantee: { cpu: 2 }, limit: { cpu: 4, gpu: 1 } },
    { type: "setWeight", role: "web", weight: 3 },
    { type: "reserve", node: "a", role: "web", resources: { cpu: 2 }, ports, note: "Keep" },
    { type: "reserve", node: "a", role: "db", resources: { cpu: 2 } },
    { type: "reserve", node: "b", role: "db", resources: { cpu: 1 } },
    { type: "putWorkload", name: "api", role: "web", containers, ports, process: "p", node: "a" },
    { type: "putWorkload", name: "old" },
  ]);
  const again = (texts, options) => read(texts, options, cluster);

  test("a column that is absent keeps its field, and an empty cell unsets it", () => {
    expect(again({ nodes: "name,cpu,rack\na,16,\nb,8," }).inputs).toEqual([
      {
        type: "putNode",
        name: "a",
        capacity: { cpu: 16, gpu: 1 },
        ports,
        labels: { os: "x" },
        agentId: "a",
      },
    ]);
    expect(again({ roles: "role,cpu_limit\nweb," }).inputs).toEqual([
      { type: "setQuota", role: "web", guarantee: { cpu: 2 }, limit: { gpu: 1 } },
    ]);
    expect(again({ roles: "role,weight\nweb," }).inputs).toEqual([
      { type: "setWeight", role: "web", weight: null },
    ]);
    expect(again({ workloads: "name,replicas,role\napi,2,db" }).inputs).toEqual([
      {
        type: "putWorkload",
        name: "api",
        role: "db",
        replicas: 2,
        containers,
        ports,
        process: "p",
      },
    ]);
    expect(again({ nodes: "name,state\nb," }).inputs).toEqual([
      { type: "setNodeState", node: "b", state: "active" },
    ]);
  });

  test("a changed field is checked against the ones that are kept", () => {
    expect(again({ roles: "role,cpu_limit\nweb,1" }).errors).toEqual([has("below the guarantee")]);
  });

  test("a workload changes when it is said to run elsewhere", () => {
    expect(again({ workloads: "name,node\napi,a\nold," }).inputs).toEqual([]);
    expect(again({ workloads: "name,node\napi,b" }).inputs).toMatchObject([{ node: "b" }]);
  });

  test("reservations match by node and role, and one that shrinks goes first", () => {
    expect(again({ reservations: "node,role,cpu\na,web,6\na,db,1\nb,db,1" }).inputs).toMatchObject([
      { type: "updateReservation", id: "r2", resources: { cpu: 1 } },
      { type: "updateReservation", id: "r1", resources: { cpu: 6 }, ports, note: "Keep" },
    ]);
    expect(again({ reservations: "node,role,kind\nb,db,Static" }).inputs).toEqual([
      { type: "unreserve", id: "r3" },
      { type: "reserve", node: "b", role: "db", resources: { cpu: 1 }, kind: "static" },
    ]);
  });

  test("a row is refused when it could mean either of two reservations", () => {
    const twins = clusterOf([
      { type: "putNode", name: "a" },
      ...[1, 2].map((cpu) => ({ type: "reserve", node: "a", role: "db", resources: { cpu } })),
    ]);
    expect(read({ reservations: "node,role,cpu\na,db,2" }, {}, twins)).toMatchObject({
      errors: [],
      inputs: [],
    });
    expect(read({ reservations: "node,role,cpu\na,db,3" }, {}, twins).errors).toEqual([
      has("has 2 reservations"),
    ]);
  });

  test("what is missing is listed, and kept", () => {
    const { inputs, readings, notes } = again({ nodes: "name,cpu\na,8\nc,1" });
    expect(inputs).toMatchObject([{ name: "c" }]);
    expect(readings[0]).toMatchObject({
      added: { count: 1, names: ["c"] },
      changed: { count: 0 },
      unchanged: { names: ["a"] },
      missing: { names: ["b"] },
    });
    expect(notes).toEqual(["-: 2 nodes: 1 added, 0 changed, 1 unchanged, 1 missing and kept."]);
  });

  test("removeMissing frees room before it is needed, in the kinds that were sent", () => {
    const texts = {
      nodes: "name\na",
      reservations: "node,role,cpu\na,web,2\na,ci,4",
      workloads: "name\napi",
    };
    expect(again(texts, { removeMissing: true }).inputs).toMatchObject([
      { type: "removeWorkload", workload: "old" },
      { type: "removeNode", node: "b" },
      { type: "unreserve", id: "r2" },
      { type: "reserve", role: "ci" },
    ]);
    expect(again({ roles: "role,weight\ndb,2" }, { removeMissing: true }).inputs).toEqual([
      { type: "setWeight", role: "db", weight: 2 },
      { type: "setQuota", role: "web" },
      { type: "setWeight", role: "web", weight: null },
    ]);
    const stranded = { nodes: "name\na", workloads: "name,node\napi,b" };
    expect(again(stranded, { removeMissing: true }).errors).toEqual([has('removes the node "b"')]);
  });

  test.each([
    ["commented out", { nodes: "name,cpu\na,8\n#b,8", workloads: "name,node\napi,a\nold,b" }, "b"],
    ["above the header", { nodes: "b,8,x\nname,cpu,note (computed)\na,8," }, "b"],
    ["one of a node's", { reservations: "node,role,cpu\na,web,2\n# a,db,2\nb,db,1" }, "db on a"],
  ])("removeMissing keeps a record whose row is left out: %s", (_how, texts, name) => {
    const { inputs, errors, warnings, readings } = again(texts, { removeMissing: true });
    expect(errors).toEqual([]);
    expect(inputs.filter(({ type }) => /^(remove|unreserve)/.test(type))).toEqual([]);
    expect(readings[0].missing.count).toBe(0);
    expect(warnings).toContainEqual(has(`"${name}" stays as it is`));
  });

  test("a row that is left out keeps no other record", () => {
    const named = clusterOf(["total", "#1", "b"].map((name) => ({ type: "putNode", name })));
    const nodes = "name,cpu\n#1,1\ntotal,1";
    expect(read({ nodes }, { removeMissing: true }, named).inputs).toEqual([
      { type: "removeNode", node: "b" },
    ]);
    const reservations = "node,role,cpu\n#a,web,2\nb,db,1";
    expect(again({ reservations }, { removeMissing: true }).inputs).toEqual([
      { type: "unreserve", id: "r2" },
    ]);
  });
});
