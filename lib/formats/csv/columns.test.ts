import { describe, expect, test } from "vitest";
import { read } from "./testing/read";

const has = (text) => expect.stringContaining(text);

describe("amount headers", () => {
  test.each([
    ["nodes", "CPU", "8", { capacity: { cpu: 8 } }],
    ["nodes", "vCPUs", "8", { capacity: { cpu: 8 } }],
    ["nodes", "# of cores", "8", { capacity: { cpu: 8 } }],
    ["nodes", "cpu_milli", "1500", { capacity: { cpu: 1.5 } }],
    ["nodes", "CPU (millicores)", "2 cores", { capacity: { cpu: 2 } }],
    ["nodes", "Memory (GiB)", "1.5", { capacity: { memory: 1536 } }],
    ["nodes", "Memory (GiB)", "512Mi", { capacity: { memory: 512 } }],
    ["nodes", "RAM GB", "2", { capacity: { memory: 2048 } }],
    ["nodes", "MemoryInMB", "2048", { capacity: { memory: 2048 } }],
    ["nodes", "memory_bytes", "1073741824", { capacity: { memory: 1024 } }],
    ["nodes", "Storage [TB]", "1", { capacity: { disk: 1048576 } }],
    ["nodes", "nvidia.com/gpu", "4", { capacity: { gpu: 4 } }],
    ["nodes", "machine_cpu", "4", { machine: { cpu: 4 } }],
    ["nodes", "resource:Fpga.x", "2", { capacity: { "Fpga.x": 2 } }],
    ["workloads", "num_gpu", "0", { requests: { gpu: 0 } }],
    ["workloads", "Requested CPU", "500m", { requests: { cpu: 0.5 } }],
    ["workloads", "limits.memory", "1Gi", { limits: { memory: 1024 } }],
    ["workloads", "memoryLimitGiB", "2", { limits: { memory: 2048 } }],
    ["workloads", "cpu_limit", "Unlimited", { limits: { cpu: "unlimited" } }],
    ["workloads", "resource:fpga limit", "1", { limits: { fpga: 1 } }],
  ])("%s: %s holding %s", (kind, header, cell, fields) => {
    const { inputs } = read({ [kind]: `Name,${header}\na,${cell}` });
    expect(inputs).toEqual([{ type: expect.any(String), name: "a", ...fields }]);
  });

  test("a role's amounts say which side they are, and unlimited leaves a limit out", () => {
    expect(read({ roles: "path,Min CPU,Max CPU,gpu_limit\neng/ci,2,unlimited,0" }).inputs).toEqual([
      { type: "setQuota", role: "eng/ci", guarantee: { cpu: 2 }, limit: { gpu: 0 } },
    ]);
    expect(read({ roles: "role,cpu\na,2" }).errors).toEqual([has('Add "guarantee" or "limit"')]);
  });

  test("units may stand in a row of their own", () => {
    expect(read({ nodes: "name,cpu,memory\n,[cores],GiB\na,4,2" }).inputs).toMatchObject([
      { capacity: { cpu: 4, memory: 2048 } },
    ]);
  });

  test.each([
    ["name,cpu,cores", 'Columns "cpu" and "cores" both give the CPU request'],
    ["name,workload", 'Columns "name" and "workload" both give the name'],
    ["name,resource:fpga_limit", 'Write "resource:fpga limit"'],
    ["name,resource:constructor", "cannot be the name of a resource"],
  ])("%s is refused", (header, cause) => {
    expect(read({ workloads: `${header}\na,1` }).errors).toEqual([has(cause)]);
  });
});

describe("other columns", () => {
  test("a node's become labels, with a warning for those that look like resources", () => {
    const { inputs, warnings } = read({
      nodes: "sn,cpu,GPU model,CPU (GHz),Pool,label:state,Status,rack\na,4,T4,2.4,2 TB,TX,prod,",
    });
    const labels = {
      "GPU model": "T4",
      "CPU (GHz)": "2.4",
      Pool: "2 TB",
      state: "TX",
      Status: "prod",
    };
    expect(inputs).toEqual([{ type: "putNode", name: "a", capacity: { cpu: 4 }, labels }]);
    expect(warnings).toEqual([has('"CPU (GHz)" looks'), has('"Pool" looks'), has('"Status" does')]);
  });

  test("a node's fields", () => {
    const nodes =
      "host,cpu,ports,Fault Domain,upgradeDomain,agent_id,Status\na,4,80; 90-91,f,u,S1,NotReady";
    const ports = [
      { begin: 80, end: 80 },
      { begin: 90, end: 91 },
    ];
    expect(read({ nodes }).inputs).toMatchObject([
      { name: "a", ports, faultDomain: "f", upgradeDomain: "u", agentId: "S1" },
      { type: "setNodeState", node: "a", state: "down" },
    ]);
  });

  test("unused ones are listed, and each column's meaning is given", () => {
    const { notes, readings } = read({
      workloads: "name,cpu_milli,gpu_milli,qos\na,,5,LS\nb,250,5,BE",
    });
    expect(notes).toContain('1: Columns not used: "gpu_milli" and "qos".');
    expect(readings[0].columns.slice(1, 3)).toEqual([
      { header: "cpu_milli", meaning: "CPU request, in thousandths of a core", example: "250" },
      { header: "gpu_milli", meaning: null, example: "5" },
    ]);
  });

  test("a column with no unit warns of implausible values", () => {
    expect(read({ nodes: "name,cpu,memory\na,32000,64" }).warnings).toEqual([
      has("32000 cores is very much"),
      has("64 MiB is very little"),
    ]);
    expect(read({ nodes: "name,cpu,memory\na,32,64GiB\nb,32,65536" }).warnings).toEqual([]);
  });
});

describe("options", () => {
  test("roleColumn beats a role column, and role fills the gaps", () => {
    const workloads = "name,role,QoS\na,x,LS\nb,x,";
    expect(read({ workloads }, { roleColumn: "qos", role: "rest" }).inputs).toMatchObject([
      { role: "LS" },
      { role: "rest" },
    ]);
    expect(read({ workloads }, { roleColumn: "team" }).errors).toEqual([
      has('roleColumn is "team"'),
    ]);
  });

  test("machine sizes only the nodes that have no size", () => {
    const nodes = "name,cpu,gpu\na,4,\nb,,2";
    expect(read({ nodes }, { machine: { cpu: 8, gpu: 1 } }).inputs).toEqual([
      { type: "putNode", name: "a", capacity: { cpu: 4 } },
      { type: "putNode", name: "b", capacity: { gpu: 2 }, machine: { cpu: 8 } },
    ]);
    expect(read({ nodes: "name,rack\na,1" }).errors).toEqual([has('2: "a" has no size')]);
    expect(read({ nodes }, { machine: { cpu: -1 } }).errors).toEqual([has("option machine")]);
  });
});

describe("a file of no stated kind", () => {
  test.each([
    ["sn,cpu,memory", "nodes"],
    ["name,cpu,fault domain", "nodes"],
    ["name,cpu,replicas", "workloads"],
    ["name,cpu,node", "workloads"],
    ["name,weight", "roles"],
    ["role,cpu_limit", "roles"],
    ["node,role,cpu", "reservations"],
  ])("%s is %s", (file, kind) => {
    expect(read({ file }).readings[0].kind).toBe(kind);
  });

  test("is refused when the headers suit two kinds", () => {
    expect(read({ file: "hostname,role,cpu" }).errors).toEqual([has("nodes or reservations")]);
    expect(read({ file: "name,cpu,team\na,1,x" }).errors).toEqual([
      has('in the field "nodes" or "workloads"'),
    ]);
  });
});
