/** Sums that other tools have been reported to get wrong. Each case names its report on GitHub. */
import { expect, test } from "vitest";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { listNodes } from "@/lib/views/api/nodes";
import { listUse } from "@/lib/views/api/use";
import { askFit } from "./fit";
import { itemsOf } from "./testing/fabric";
import { mirrorOf } from "./testing/kubernetes";

const n1 = k.node("n1", "4/32Gi");
const one = (app: object | object[], ...initContainers: object[]) =>
  k.pod("web/p", "n1", app, { spec: { initContainers } });
const finished = (count: number) =>
  Array.from({ length: count }, (_, at) =>
    k.pod(`web/f${at}`, "n1", k.box("1"), { status: { phase: at % 2 ? "Failed" : "Succeeded" } }),
  );

// prettier-ignore
test.each([
  ["headlamp 7678: a sidecar counts", [one(k.box("500m"), k.sidecar("100m"))], 0.6],
  ["deckhouse 2657: a larger init container counts", [one(k.box("500m"), k.init("2"))], 2],
  ["website 57373: a sidecar runs beside a later init container", [one(k.box("100m"), k.sidecar("100m"), k.init("200m"))], 0.3],
  ["lens 8061: finished pods take no room", [one(k.box("1")), ...finished(29)], 1],
  ["lens 807: a pod that comes twice counts once", [one(k.box("200m")), one(k.box("200m"))], 0.2],
])("%s", async (_report, pods, cores) => {
  expect((await mirrorOf([n1, ...pods])).nodes[0]?.resources.cpu?.requested).toBe(cores);
});

test("kubectl-node_resource 1: finished pods are no part of a node's percentage", async () => {
  const { nodes } = await mirrorOf([n1, one(k.box("3")), ...finished(25)]);
  expect(nodes[0]?.resources.cpu).toMatchObject({ requested: 3, capacity: 4 });
});

test("headlamp 5048: allocatable is the denominator", async () => {
  const node = k.node("n1", "3.5", { status: { capacity: { cpu: "4" } } });
  expect((await mirrorOf([node, one(k.box("3.5"))])).nodes[0]?.resources.cpu).toMatchObject({
    requested: 3.5,
    capacity: 3.5,
    free: 0,
  });
});

test("headlamp 7422: 500k is 500,000 bytes", async () => {
  expect((await mirrorOf([n1, one(k.box("/500k"))])).nodes[0]?.resources.memory?.requested).toBe(
    0.477,
  );
});

test("lens 5909: a quota of 1k cores", async () => {
  const { roles } = await mirrorOf([
    n1,
    one(k.box("500m")),
    k.quota("web/q", { cpu: "1k" }, { cpu: "500m" }),
  ]);
  expect(roles.web).toMatchObject({ limit: { cpu: 1000 }, consumed: { cpu: 0.5 } });
});

test("k9s 2848: a sidecar's limit counts against its use", async () => {
  const { use } = await mirrorOf([
    n1,
    one(k.box("", "/100Mi"), k.sidecar("", "/100Mi")),
    k.podSample("web/p", { app: "0/75Mi", sidecar: "0/75Mi" }),
  ]);
  expect(use[0]).toMatchObject({ used: { memory: 150 }, limits: { memory: 200 } });
});

test("kube-capacity 157: a sidecar's use counts", async () => {
  const { use } = await mirrorOf([
    n1,
    one(k.box(), k.sidecar("")),
    k.podSample("web/p", { app: "60m", sidecar: "40m" }),
  ]);
  expect(use[0]?.used).toEqual({ cpu: 0.1 });
});

test("k9s 3764: one container's limit is not its pod's", async () => {
  const { use } = await mirrorOf([
    n1,
    one([k.box("", "/120Mi"), k.box()]),
    k.podSample("web/p", { app: "0/90Mi", app1: "0/90Mi" }),
  ]);
  expect(use[0]?.limits).toEqual({});
  expect(use[0]?.containers[0]).toMatchObject({ used: { memory: 90 }, limits: { memory: 120 } });
});

test("headlamp 6817: memory in thousandths of a byte", async () => {
  expect(
    (await mirrorOf([n1, k.nodeSample("n1", "1/2687146666666m")])).nodes[0]?.used?.memory,
  ).toBe(2562.663);
});

test("kube-capacity 52: a namespace's use is its own", async () => {
  const samples = [
    k.podSample("web/p", { app: "100m" }),
    k.podSample("db/p", { app: "1" }),
    k.nodeSample("n1", "1100m"),
  ];
  const { state } = await mirrorOf([n1, one(k.box()), k.pod("db/p", "n1", k.box()), ...samples]);
  expect(itemsOf(listUse(state, { role: "web" })).map(({ used }) => used)).toEqual([{ cpu: 0.1 }]);
});

test("lens 8319: a group of nodes has its own requests", async () => {
  const pool = (name: string) => ({ metadata: { labels: { pool: name } } });
  const { state } = await mirrorOf([
    k.node("n1", "4", pool("small")),
    k.node("n2", "256", pool("big")),
    one(k.box("1")),
    k.pod("db/p", "n2", k.box("199")),
  ]);
  expect(
    itemsOf(listNodes(state, { q: "pool=small" })).map(({ resources }) => resources.cpu?.requested),
  ).toEqual([1]);
});

test("assemblyline 451: room on a cordoned node, or on one with all its pods, is no headroom", async () => {
  const full = Array.from({ length: 110 }, (_, at) => k.pod(`web/p${at}`, "n1", k.box()));
  const { server } = await mirrorOf([
    n1,
    k.node("n2", "4", { spec: { unschedulable: true } }),
    ...full,
  ]);
  expect(await askFit(server.service, "main", { requests: { cpu: 1 }, count: 8 })).toMatchObject({
    fit: 0,
    nodesAllow: 0,
  });
});
