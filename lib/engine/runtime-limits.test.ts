import { expect, test } from "vitest";
import { parseCommand } from "@/lib/model/parse";
import { runtimeLimitsOf } from "./runtime-limits";
import { clusterWith } from "./testing/cluster";
import { node, workload } from "./testing/commands";

const GIB = 2 ** 30;

function limitsOf(fields: object, machine: object = {}) {
  const { state } = clusterWith(
    node("n", "", { machine: { cpu: 4, memory: 16384 }, ...machine }),
    workload("w", fields),
  );
  return runtimeLimitsOf(state.workloads.get("w")!.record, state.nodes.get("n"));
}

const period = { "cpu.cfs_period_us": 100_000 };

test("one core split 512 to 256, on a machine of four", () => {
  const code = (name: string, cpuShares: number) => ({
    name,
    cpuShares,
    requests: { memory: 1024 },
  });
  expect(
    limitsOf({ requests: { cpu: 1 }, containers: [code("A1", 512), code("A2", 256)] }),
  ).toEqual({
    cgroup: { ...period, "cpu.cfs_quota_us": 100_000, "memory.limit_in_bytes": 2 * GIB },
    containers: [
      ["A1", 666_666_666, 66_666, 1666],
      ["A2", 333_333_333, 33_333, 833],
    ].map(([name, NanoCpus, quota, CpuRate]) => ({
      name,
      docker: { NanoCpus, Memory: GIB },
      cgroup: { ...period, "cpu.cfs_quota_us": quota, "memory.limit_in_bytes": GIB },
      windowsJob: { CpuRate, JobMemoryLimit: GIB },
      ignored: [],
    })),
  });
});

test("with a share missing the split is equal, and Linux processes have only their package's cap", () => {
  const containers = [{ name: "a", cpuShares: 512 }, { name: "b", cpuShares: 256 }, { name: "c" }];
  const limits = limitsOf({ requests: { cpu: 3 }, containers });
  expect(limits.cgroup).toEqual({ ...period, "cpu.cfs_quota_us": 300_000 });
  expect(limits.containers.map(({ docker, cgroup }) => [docker, cgroup])).toEqual(
    Array(3).fill([{ NanoCpus: 1e9 }, {}]),
  );
});

test("container settings become Docker's fields, and take no room", () => {
  const settings = {
    cpuPercent: 5,
    memorySwap: 4084,
    memoryReservation: 1024,
    maximumIops: 20,
    shmSize: 0,
  };
  const fields = { containers: [{ name: "code", settings }] };
  expect(limitsOf(fields).containers[0]!.docker).toEqual({
    CpuPercent: 5,
    MemorySwap: 4_282_384_384,
    MemoryReservation: GIB,
    IOMaximumIOps: 20,
  });
  expect(clusterWith(node("n", "0/0"), workload("w", fields)).running).toEqual({ w: 1 });
});

test("CPU shares and a CPU percent reach Docker only where there is no CPU limit", () => {
  const containers = [
    { name: "a", cpuShares: 512 },
    { name: "b", settings: { cpuPercent: 5, memorySwap: -1 } },
  ];
  const free = limitsOf({ containers }).containers;
  expect(free.map(({ docker }) => docker)).toEqual([
    { CpuShares: 512 },
    { CpuPercent: 5, MemorySwap: -1 },
  ]);
  expect(free[0]!.windowsJob).toEqual({ CpuRate: 512 });
  expect(
    limitsOf({ containers, limits: { cpu: 1 } }).containers.map(({ docker }) => docker),
  ).toEqual([{ NanoCpus: 5e8 }, { NanoCpus: 5e8, MemorySwap: -1 }]);
});

test.each([
  [{ os: "windows" }, ["kernelMemory", "shmSize"], { CpuPercent: 5 }],
  [
    { labels: { "kubernetes.io/os": "linux" } },
    ["cpuPercent"],
    { KernelMemory: 2 ** 26, ShmSize: 2 ** 27 },
  ],
])("a node with %j leaves out what is for the other kind", (machine, ignored, docker) => {
  const containers = [{ name: "a", settings: { cpuPercent: 5, kernelMemory: 64, shmSize: 128 } }];
  const [limits] = limitsOf({ containers }, machine).containers;
  expect([limits!.ignored, limits!.docker]).toEqual([ignored, docker]);
});

test("a workload with no containers is its own one, and the Windows rate needs a size", () => {
  const [own] = limitsOf({ requests: { cpu: 0.3, memory: 500 } }, { machine: {} }).containers;
  expect(own).toEqual({
    name: "w",
    docker: { NanoCpus: 3e8, Memory: 500 * 2 ** 20 },
    cgroup: { ...period, "cpu.cfs_quota_us": 30_000, "memory.limit_in_bytes": 500 * 2 ** 20 },
    windowsJob: { JobMemoryLimit: 500 * 2 ** 20 },
    ignored: [],
  });
});

test("settings are held to their ranges", () => {
  const put = (settings: object, more = {}) =>
    workload("w", { containers: [{ name: "a", settings, ...more }] });
  expect(() => parseCommand(put({ blockIoWeight: 9 }))).toThrow("from 10 to 1000");
  expect(() => parseCommand(put({ memorySwap: -2 }))).toThrow("or -1");
  expect(() => parseCommand(put({ diskQuota: 1.5 }))).toThrow("whole number");
  expect(clusterWith().refusalOf(put({ cpuPercent: 5 }, { cpuShares: 1 }))).toMatchObject({
    field: "containers.0.settings.cpuPercent",
  });
});
