import { describe, expect, test } from "vitest";
import { recordsOf } from "@/lib/engine/records";
import { clusterWith } from "@/lib/engine/testing/cluster";
import { node, workload } from "@/lib/engine/testing/commands";
import { read } from "./testing/read";

const has = (text: string) => expect.stringContaining(text);

describe("a row of a workload", () => {
  const cluster = clusterWith(
    node("n", { cpu: 8 }),
    workload("api", { requests: { cpu: 1 }, replicas: 2 }),
  );
  const records = recordsOf(cluster.state);

  test.for([
    ["name,replicas\napi,4", 4],
    ["name,role,cpu,replicas\napi,*,1,everyNode", "everyNode"],
    ["name,replicas\napi,", 1],
    ["name,replicas,node\napi,1,n", 1],
  ] as const)("%j only scales", ([workloads, replicas]) => {
    expect(read({ workloads }, {}, records).inputs).toEqual([
      { type: "scaleWorkload", workload: "api", replicas },
    ]);
  });

  test.for(["name,replicas,cpu\napi,4,2", "name,replicas,node\napi,4,n"])(
    "%j does more",
    (workloads) => {
      const { inputs, warnings } = read({ workloads }, {}, records);
      expect(inputs).toMatchObject([{ type: "putWorkload", replicas: 4 }]);
      expect(warnings).toEqual([]);
    },
  );

  test("warns when it replaces what a platform reported", () => {
    const traits = { unmodelled: ["host ports"] };
    const copied = { ...records, workloads: records.workloads.map((one) => ({ ...one, traits })) };
    expect(read({ workloads: "name,replicas\napi,4" }, {}, copied).warnings).toEqual([]);
    expect(read({ workloads: "name,cpu\napi,2" }, {}, copied).warnings).toEqual([
      has('2: "api" is defined anew'),
    ]);
  });

  test("warns when it makes unlike tasks alike", () => {
    const tasks = records.tasks.map((task) => ({
      ...task,
      spec: { ...task.spec, ports: [{ begin: 31_000 + task.index, end: 31_000 + task.index }] },
    }));
    expect(read({ workloads: "name,cpu\napi,2" }, {}, { ...records, tasks }).warnings).toEqual([
      has("its tasks become alike"),
    ]);
  });
});

describe("a node's type", () => {
  const cluster = clusterWith(
    { type: "putNodeType", name: "small", capacity: { cpu: 2, gpu: 1 }, labels: { hdd: "y" } },
    { type: "putNodeType", name: "big", capacity: { cpu: 16 }, labels: { ssd: "y" } },
    { type: "putNodeType", name: "metal", machine: { cpu: 64 } },
    { type: "putNodeType", name: "bare" },
    { type: "putNode", name: "a", nodeType: "small", capacity: { disk: 5 }, labels: { rack: "1" } },
    { type: "putNode", name: "own", nodeType: "small", capacity: { cpu: 3 } },
    { type: "putNode", name: "shed", nodeType: "small" },
    { type: "labelNode", node: "shed", remove: ["hdd"] },
  );
  const after = (nodes: string, name: string, options = {}) => {
    const result = read({ nodes }, options, recordsOf(cluster.state));
    expect(result.errors).toEqual([]);
    const { state } = result.inputs.length > 0 ? cluster.preview(result.inputs) : cluster;
    return { ...result, ...state.nodes.get(name)!.record };
  };

  test.for(["name,node_type\nn9,big", "name,cpu,node_type\nn9,,big"])("sizes %j", (nodes) => {
    const { capacity, labels, warnings } = after(nodes, "n9");
    expect([capacity, labels, warnings]).toEqual([{ cpu: 16e6 }, { ssd: "y" }, []]);
  });

  test("is found in another letter case, unless two could be meant", () => {
    expect(after("name,cpu,node_type\nn9,4,BIG", "n9")).toMatchObject({
      nodeType: "big",
      labels: { ssd: "y" },
      warnings: [has('"BIG" is read as "big"')],
    });
    const { state } = cluster.preview([{ type: "putNodeType", name: "Big" }]);
    expect(read({ nodes: "name,cpu,node_type\nn9,4,BIG" }, {}, recordsOf(state)).errors).toEqual([
      has('"BIG" could be "Big" or "big"'),
    ]);
  });

  test("comes before the option machine", () => {
    const options = { machine: { cpu: 4 } };
    expect(after("name,node_type\nn9,metal", "n9", options).machine).toEqual({ cpu: 64e6 });
    expect(after("name,node_type\nn9,bare", "n9", options).machine).toEqual({ cpu: 4e6 });
  });

  test("when changed, replaces what the former one gave", () => {
    const { capacity, labels, warnings } = after("name,node_type\na,big", "a");
    expect(capacity).toEqual({ cpu: 16e6, disk: 5e3 });
    expect([labels, warnings]).toEqual([{ rack: "1", ssd: "y" }, []]);
  });

  test.for([
    ["name,node_type\nown,big", "own", 3e6, '"own" keeps its own CPU'],
    ["name,node_type\nown,metal", "own", 3e6, '"own" keeps its own CPU'],
    ["name,cpu,node_type\na,2,big", "a", 2e6, '"a" keeps its own CPU'],
    ["name,node_type\na,bgi", "a", 2e6, 'There is no node type "bgi"'],
  ] as const)("%j keeps a size, with a warning", ([nodes, name, cpu, message]) => {
    expect(after(nodes, name)).toMatchObject({ capacity: { cpu }, warnings: [has(message)] });
  });

  test("warns when the new one takes the node's CPU away", () => {
    expect(after("name,node_type\na,bare", "a")).toMatchObject({
      capacity: { disk: 5e3 },
      warnings: [has('With its new type "a" has no CPU')],
    });
  });

  test.for([
    ["name,label:hdd\nshed,", 0, {}],
    ["name,state\nshed,cordoned", 1, {}],
    ["name,cpu\nshed,4", 2, {}],
    ["name,label:hdd\nshed,y", 1, { hdd: "y" }],
  ] as const)("%j gives back no removed label unasked", ([nodes, commands, expected]) => {
    const { inputs, labels } = after(nodes, "shed");
    expect([inputs.length, labels]).toEqual([commands, expected]);
  });

  test("when emptied, leaves the node its size", () => {
    const { capacity, nodeType } = after("name,node_type\na,", "a");
    expect([capacity.cpu, nodeType]).toEqual([2e6, undefined]);
  });

  test("fills an empty cell, which is then no change", () => {
    expect(after("name,cpu,label:hdd\na,,", "a")).toMatchObject({ inputs: [], warnings: [] });
  });

  test.for(["bare", "bgi"])("%s gives a new node no size", (type) => {
    const nodes = `name,node_type\nn9,${type}`;
    expect(read({ nodes }, {}, recordsOf(cluster.state)).errors).toEqual([has("has no size")]);
  });
});
