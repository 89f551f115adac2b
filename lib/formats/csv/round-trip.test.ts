import { describe, expect, test } from "vitest";
import { recordsOf } from "@/lib/engine/records";
import { clusterWith, hoursIn, START, type TestCluster } from "@/lib/engine/testing/cluster";
import { limit, node, ports, reserve, weight, workload } from "@/lib/engine/testing/commands";
import { CSV_KINDS, type CsvKind } from "@/lib/model/imports";
import { demoCommands } from "@/lib/server/demo";
import { listNodes } from "@/lib/views/api/nodes";
import { listReservations } from "@/lib/views/api/reservations";
import { listRoles } from "@/lib/views/api/roles";
import { listWorkloads } from "@/lib/views/api/workloads";
import { type Lister, sortedRows } from "@/lib/views/listing";
import { read } from "./testing/read";
import { writeCsv } from "@/lib/model/csv-writing";

const LISTS = {
  nodes: listNodes,
  roles: listRoles,
  reservations: listReservations,
  workloads: listWorkloads,
} as Record<CsvKind, Lister<unknown, unknown>>;

function exported({ state, now }: TestCluster, kind: CsvKind) {
  const listing = LISTS[kind](state, {}, now);
  const columns = listing.columns();
  const rows = sortedRows(listing).map((row) => columns.map(([, cellOf]) => cellOf(row)));
  return writeCsv(
    columns.map(([header]) => header),
    rows,
  );
}

const labels = { "a=b": "c; d=e", list: "x,y", empty: "", padded: " 1\u00A0\n", said: '"hi" \\' };
const odd = clusterWith(
  node("big", { cpu: 600, memory: "1TiB", fpga: 2, "example.com/x-limit": 1 }, { labels }),
  node("=1+1", { cpu: 2 }, { machine: { cpu: 8, memory: 4096 }, faultDomain: "n/a" }),
  node("'=1+1", { memory: 95.367 }, { labels: { "-k": "v" }, ports: ports(80) }),
  node("no\u00A0break", { cpu: 1, memory: 1 }),
  node("tainted", "1/1", {
    nodeType: "web",
    os: "linux",
    taints: [{ key: "a" }, { key: "b", value: "c", effect: "NoExecute" }],
  }),
  node("total", { cpu: 3, memory: 3 }),
  reserve("big", "a", { cpu: 1 }, { note: " padded\r\nnote ", principal: "@ops" }),
  reserve("big", "a", { cpu: 1 }, { note: "-", expiresAt: hoursIn(5) }),
  reserve("big", "a", { fpga: 1 }, { note: "", ports: ports(31_000, 31_005) }),
  weight("one", 1),
  weight("a/b", 1.125),
  limit("a", { cpu: 700, fpga: 2 }, { expiresAt: hoursIn(9) }),
  workload("uncapped", { role: "a/b", requests: { cpu: 1 }, limits: { cpu: "unlimited" } }),
  workload("limit-only", { role: "c", limits: { cpu: 2 }, replicas: 0 }),
  workload("total", { requests: { memory: 95.367, fpga: 0 }, replicas: "everyNode" }),
  workload("store", {
    ...{
      replicas: 4,
      partitions: 2,
      apart: "domains",
      primaryRequests: { fpga: 1 },
      upgrading: true,
    },
    constraint: "!(a == 1) || b >= 2",
    tolerations: [{ key: "a" }, { operator: "Exists", effect: "NoExecute" }],
  }),
  workload("pod", { containers: [{ name: "main", requests: { cpu: 0.25, memory: 64 } }] }),
);

describe.for([
  ["the demo", clusterWith(demoCommands(START))],
  ["odd records", odd],
] as const)("the export of %s", ([, cluster]) => {
  test.for(CSV_KINDS)("changes no %s", (kind) => {
    const file = exported(cluster, kind);
    const result = read({ file }, { removeMissing: true }, recordsOf(cluster.state));
    expect([...result.errors, ...result.warnings]).toEqual([]);
    expect(result.inputs).toEqual([]);
    const { length } = LISTS[kind](cluster.state, {}, cluster.now).rows;
    expect(length).toBeGreaterThan(2);
    expect(result.readings).toMatchObject([{ kind, unchanged: { count: length } }]);
    const unused = result.readings[0].columns.filter(({ meaning }) => meaning === null);
    expect(unused.filter(({ header }) => !header.endsWith("[computed]"))).toEqual([]);
    expect(result.notes).toContainEqual(expect.stringMatching(/not used: .*\[computed]/));
  });
});

test("an export carries its values, and does not merely leave them alone", () => {
  const { inputs } = read({ nodes: exported(odd, "nodes"), workloads: exported(odd, "workloads") });
  expect(inputs).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        name: "big",
        labels,
        capacity: expect.objectContaining({ fpga: 2 }),
      }),
      expect.objectContaining({
        name: "=1+1",
        capacity: { cpu: 2 },
        machine: { cpu: 8, memory: 4096 },
      }),
      expect.objectContaining({ name: "uncapped", limits: { cpu: "unlimited" } }),
      { type: "putWorkload", name: "pod", role: "*", replicas: 1 },
    ]),
  );
  expect(exported(odd, "workloads")).toMatch(/^name,.*\npod,\*,1,1,0,,,0.25,0.25,/s);
});

test("an id chooses among the reservations of one node and role, once", () => {
  const again = (rows: string) =>
    read({ reservations: `id,node,role,cpu\n${rows}` }, {}, recordsOf(odd.state));
  expect(again("r1,big,a,1\nr2,big,a,3").inputs).toMatchObject([
    { type: "updateReservation", id: "r2", resources: { cpu: 3 } },
  ]);
  expect(again("r3,big,a,2\n,big,a,").errors).toEqual([
    "3: An earlier row also describes the reservation r3.",
  ]);
});

test("a row that changes one column keeps what has none", () => {
  const files = { nodes: "name,cpu\ntainted,2", workloads: "name,replicas\nstore,6" };
  const { state } = odd.preview(read(files, {}, recordsOf(odd.state)).inputs);
  const [before, after] = [odd.state, state].map((one) => ({
    node: one.nodes.get("tainted")!.record,
    workload: one.workloads.get("store")!.record,
  }));
  expect(after).toEqual({
    node: { ...before!.node, capacity: { cpu: 2e6, memory: 1e3 } },
    workload: { ...before!.workload, replicas: 6 },
  });
});

test("a constraint's fault is given with its line, column and character", () => {
  expect(read({ workloads: "name,cpu,Placement constraint\nweb,1,zone = a" }).errors).toEqual([
    expect.stringMatching(/2.*Placement constraint.*At character 6/),
  ]);
});
