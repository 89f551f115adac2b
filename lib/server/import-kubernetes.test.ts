import { describe, expect, test } from "vitest";
import { recordsOf } from "@/lib/engine/records";
import { START } from "@/lib/engine/testing/cluster";
import * as c from "@/lib/engine/testing/commands";
import { writeExport } from "@/lib/formats/export/write";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import type { CommandInput } from "@/lib/model/commands";
import { applyChanges } from "./changes";
import { copyCluster } from "./copy";
import { mirrorOf } from "./testing/kubernetes";

const n1 = k.node("n1", "200/32Gi");

test("pods group by their owner, and keep their own sizes", async () => {
  const owned = (name: string, size: string, day: number, owner: object) =>
    k.pod(`web/${name}`, "n1", [k.box(size, size), k.box("1", "1")], {
      metadata: { ...owner, creationTimestamp: `2026-01-0${day}T00:00:00Z` },
    });
  const { workloads, roles } = await mirrorOf([
    n1,
    owned("new", "3", 2, k.ownedBy("ReplicaSet", "api", "7d9")),
    owned("old", "1", 1, k.ownedBy("ReplicaSet", "api", "5f4")),
    owned("api-0", "1", 1, k.ownedBy("StatefulSet", "api")),
    owned("etcd-n1", "1", 1, { annotations: { "kubernetes.io/config.mirror": "x" } }),
  ]);
  expect(workloads.map(({ name, running }) => [name, running])).toEqual([
    ["web/deployment/api", 2],
    ["web/statefulset/api", 1],
    ["web/static/etcd", 1],
  ]);
  expect(workloads[0]?.containers.map(({ limits }) => limits.cpu)).toEqual([3, 1]);
  expect(roles.web?.requested.cpu).toBe(10);
});

test("namespaces nest under a label, and one with a team's name does not hold that team", async () => {
  const { roles } = await mirrorOf(
    [
      n1,
      k.namespace("api", { team: "shop" }),
      k.namespace("shop"),
      k.namespace("misc"),
      k.quota("shop/q", { cpu: "1" }),
    ],
    { nestUnder: "team" },
  );
  expect(Object.entries(roles).map(([path, { limit }]) => [path, limit.cpu])).toEqual([
    ["misc", undefined],
    ["shop", undefined],
    ["shop/api", undefined],
    ["shop/shop", 1],
  ]);
});

test("the tightest quota binds, pending pods count, and a pod past its grace loads only its node", async () => {
  const deleted = (ago: number) => ({
    metadata: {
      deletionTimestamp: new Date(START - ago).toISOString(),
      deletionGracePeriodSeconds: 30,
    },
  });
  const { roles, nodes, said, fit } = await mirrorOf([
    n1,
    k.quota("web/a", { cpu: "10" }, { cpu: "4" }),
    k.quota(
      "web/b",
      { "requests.cpu": "6", "limits.cpu": "9", "count/services": "2" },
      { "requests.cpu": "4" },
    ),
    k.quota("web/c", { cpu: "1" }, { cpu: "0" }, { scopes: ["Terminating"] }),
    k.pod("web/waiting", undefined, k.box("3"), { spec: { nodeSelector: { pool: "none" } } }),
    k.pod("web/leaving", "n1", k.box("1"), deleted(29_000)),
    k.pod("web/stuck", "n1", k.box("8"), deleted(31_000)),
  ]);
  expect([
    said,
    nodes[0]?.resources.cpu?.requested,
    roles.web?.limit,
    roles.web?.guarantee,
  ]).toEqual(["", 9, { cpu: 6 }, {}]);
  expect(roles.web?.resourceQuotas).toContainEqual({
    quota: "c",
    scopes: "Terminating",
    key: "cpu",
    hard: 1,
    used: 0,
  });
  expect(await fit(k.deployment("web/d", 5, k.box("1", "1")))).toMatchObject({
    fit: 2,
    quotaAllows: 2,
    nodesAllow: 5,
  });
});

test("a quota that disagrees with its pods, and a node that is missing, are told", async () => {
  const { said, nodes } = await mirrorOf([
    n1,
    k.pod("web/p", "gone", k.box("1")),
    k.quota("web/q", { cpu: "9" }, { cpu: "2" }),
  ]);
  expect(said).toMatch(/1 node that the files lack.*gone[^]*web \(cpu: 2 cores against 1 core\)/);
  expect(nodes[0]).toMatchObject({ name: "gone", state: "cordoned", tasks: 1 });
});

test("no secret is stored, and what is stored survives a restart and an export", async () => {
  const secret = {
    env: [{ name: "A", value: "hunter2" }],
    command: ["hunter2"],
    args: ["hunter2"],
    image: "hunter2",
  };
  const metadata = { annotations: { note: "hunter2" } };
  const { server, state } = await mirrorOf([
    k.node("n1", "8", { metadata }),
    k.pod("web/p", "n1", [k.box("1", "2", secret), k.box()], {
      metadata,
      spec: { priorityClassName: "high" },
    }),
    k.podSample("web/p", { app: "1/1Mi", app1: "0/0" }),
    k.quota("web/q", { "limits.cpu": "4" }),
    k.limitRange("web/r", { max: { cpu: "2" } }),
  ]);
  const exported = (one: typeof state) => [...writeExport(recordsOf(one))].join("");
  expect(exported(state) + JSON.stringify(await server.audit())).not.toContain("hunter2");
  expect(exported(await (await server.another()).state())).toBe(exported(state));
  await server.upload("again", { file: exported(state) });
  expect(exported(await server.state("again"))).toBe(exported(state));
});

test("importing again replaces the mirror, and nothing else without leave", async () => {
  const { server } = await mirrorOf([n1, k.node("n2"), k.pod("web/p", "n2", k.box("1"))]);
  const again = await server.load({ f: k.list(n1, k.pod("db/p", "n1", k.box("1"))) });
  expect([again.nodes.length, Object.keys(again.roles)]).toEqual([1, ["db"]]);
  await expect(server.change([c.limit("db", "1")])).rejects.toMatchObject({ code: "observed" });
  await copyCluster(server.service, "main", { id: "copy" });
  await expect(server.upload("copy", { file: JSON.stringify(k.list(n1)) })).rejects.toThrow(
    "replace=true",
  );
});

describe("where a pod may run", () => {
  const labelled = (name: string, labels: object, spec = {}) =>
    k.node(name, "8", { metadata: { labels }, spec });
  const nodes = [
    labelled("a", { pool: "x", gen: "3", role: "" }),
    labelled("b", { pool: "y", gen: "7.5" }),
    labelled("c", { gen: "10" }, { taints: [{ key: "soft", effect: "PreferNoSchedule" }] }),
    labelled("t", { pool: "t" }, { taints: [{ key: "gpu", value: "yes", effect: "NoSchedule" }] }),
  ];
  const terms = (...all: [string, string, ...string[]][][]) => ({
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: all.map((term) => ({
            matchExpressions: term.map(([key, operator, ...values]) => ({ key, operator, values })),
          })),
        },
      },
    },
  });

  // prettier-ignore
  test.each<[object, number]>([
    [{}, 3], [{ tolerations: [{ operator: "Exists" }] }, 4], [{ tolerations: [{ key: "gpu", value: "no" }] }, 3],
    [{ nodeSelector: { role: "" } }, 1], [terms([["pool", "NotIn", "x"]]), 2], [terms([["gen", "Gt", "3"]]), 1],
    [terms([["pool", "Gt", "1"]], [["pool", "DoesNotExist"]]), 1], [terms([]), 0], [terms([], [["gen", "Lt", "4"]]), 1],
    [{ nodeSelector: { pool: "x" }, ...terms([["pool", "In", "y"]], [["gen", "In", "10"]]) }, 0],
    [terms([["pool", "Exists"], ["gen", "In", "3", "10"]]), 1], [{ nodeName: "b" }, 1],
  ])("%j allows %d nodes", async (podSpec, count) => {
    const { fit } = await mirrorOf(nodes);
    expect((await fit(k.deployment("web/d", 9, k.box("8"), { podSpec }))).fit).toBe(count);
  });
});

describe("answers", () => {
  const apart = {
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: "zone" }],
      },
    },
  };
  const daemon = (node: string) =>
    k.pod(`sys/agent-${node}`, node, k.box("1"), { metadata: k.ownedBy("DaemonSet", "agent") });
  const cluster = [k.node("n1", "4"), k.node("n2", "4"), daemon("n1"), daemon("n2")];

  test("a drain moves what can move, and says what only may fit", async () => {
    const { preview } = await mirrorOf([
      ...cluster,
      k.pod("web/p", "n1", k.box("2"), { spec: apart }),
    ]);
    const { effects, impact } = await preview(c.nodeState("n1", "drained"));
    expect(effects).toMatchObject({
      moved: [{ workload: "web/pod/p" }],
      stopped: [{ workload: "sys/daemonset/agent" }],
      started: [],
    });
    expect([impact?.after.pending, impact?.caveat]).toEqual([
      0,
      expect.stringContaining("may fit, for using pod anti-affinity"),
    ]);
    await expect(
      preview({ type: "moveTask", workload: "sys/daemonset/agent", index: 0, node: "n2" }),
    ).rejects.toThrow("cannot move");
  });

  test("a new node pays for its daemons first, and a fix leaves them where they are", async () => {
    const { preview, explain } = await mirrorOf([
      ...cluster,
      k.pod("web/p", undefined, k.box("4")),
    ]);
    const added = async (cpu: number) =>
      (
        await preview({ type: "putNode", name: "n3", capacity: { cpu, pods: 9 } })
      ).effects.started.map(({ workload }) => workload);
    expect([await added(4), await added(5)]).toEqual([
      ["sys/daemonset/agent"],
      ["sys/daemonset/agent", "web/pod/p"],
    ]);
    const { code, fixes } = explain("web/pod/p");
    expect(code).toBe("fragmented");
    expect(fixes.length).toBeGreaterThan(0);
    expect(fixes.flatMap(({ commands }) => commands.map(({ type }) => type))).not.toContain(
      "moveTask",
    );
  });

  test("a pod that our rules would start only may fit, if it uses what they do not model", async () => {
    const { explain } = await mirrorOf([
      ...cluster,
      k.pod("web/p", undefined, k.box("1"), { spec: apart }),
    ]);
    expect(explain("web/pod/p")).toMatchObject({
      code: null,
      unmodelled: ["pod anti-affinity"],
      message: expect.stringMatching(/^It may fit/),
    });
  });

  test("so may one that tolerates a cordon", async () => {
    const { explain } = await mirrorOf([
      k.node("n1", "4", { spec: { unschedulable: true } }),
      k.pod("web/p", undefined, k.box("1"), { spec: { tolerations: [{ operator: "Exists" }] } }),
    ]);
    expect(explain("web/pod/p").message).toMatch(/^It may fit: n1 .* cordons/);
  });

  test("a gated pod is never placed, except in a managed copy", async () => {
    const { explain, preview, server } = await mirrorOf([
      ...cluster,
      k.pod("web/p", undefined, k.box("1"), {
        spec: { schedulingGates: [{ name: "example.com/wait" }] },
      }),
    ]);
    expect(explain("web/pod/p")).toMatchObject({
      code: "gated",
      message: expect.stringContaining("example.com/wait"),
    });
    expect((await preview(c.weight("web", 2))).impact?.after.pending).toBe(1);
    expect((await copyCluster(server.service, "main", { id: "copy" })).counts.pending).toBe(0);
  });
});

test("a managed copy goes on counting pods, until its setting is turned off", async () => {
  const { server } = await mirrorOf([k.node("n1", { cpu: "8", pods: "2" })]);
  await copyCluster(server.service, "main", { id: "copy" });
  const started = async (...commands: CommandInput[]) => {
    const { effects } = await applyChanges(server.service, "copy", { commands }, { dryRun: true });
    return effects.started[0]?.count;
  };
  expect(await started(c.work("web", "1", 5))).toBe(2);
  expect(await started(c.settings({ countsPods: false }), c.work("web", "1", 5))).toBe(5);
});

test("a CSV file that scales a copy's workload leaves its pods as they are", async () => {
  const pod = (name: string, size: string) =>
    k.pod(`web/${name}`, "n1", k.box(size), {
      metadata: k.ownedBy("ReplicaSet", "api", "7d9"),
      spec: { schedulerName: "other" },
    });
  const { server } = await mirrorOf([n1, pod("a", "1"), pod("b", "3")]);
  await copyCluster(server.service, "main", { id: "copy" });
  const before = recordsOf(await server.state("copy"));
  await server.upload("copy", { workloads: "name,replicas\nweb/deployment/api,4" });
  const after = recordsOf(await server.state("copy"));
  expect(before.workloads[0]?.traits?.unmodelled).toEqual(["a scheduler of its own"]);
  expect(after.workloads).toEqual([{ ...before.workloads[0], replicas: 4 }]);
  expect(after.tasks.slice(0, 2)).toEqual(before.tasks);
});

test("a missing sample is unknown, and only sampled pods are compared", async () => {
  const pods = ["a", "b", "c"].map((name) =>
    k.pod(`web/${name}`, "n1", k.box("2/1Gi"), { metadata: k.ownedBy("Job", "j") }),
  );
  const { use, nodes } = await mirrorOf([
    n1,
    ...pods,
    k.pod("web/other", "n1", k.box("1")),
    k.podSample("web/a", { app: "1234567n/900Mi" }),
    k.podSample("web/b", {}),
  ]);
  expect(use).toMatchObject([
    { tasks: 1, running: 3, used: { cpu: 0.001235 }, requests: { cpu: 2 }, oversized: ["cpu"] },
  ]);
  expect(nodes[0]?.used).toBeUndefined();
});

test("odd objects that Kubernetes allows cost nobody else their mirror", async () => {
  const madeUp = Object.fromEntries(
    Array.from({ length: 70 }, (_, at) => [`example.com/r${at}`, "1"]),
  );
  const { nodes, explain, roles } = await mirrorOf([
    k.node("n1", { cpu: "8", "3dfx.com/card": "2" }),
    k.pod("web/card", "n1", k.box({ memory: "1Mi" }, { memory: "8Ei", "3dfx.com/card": "1" })),
    k.pod("web/odd", undefined, k.box({ cpu: "1" }, madeUp)),
  ]);
  expect(nodes[0]?.resources).toMatchObject({
    memory: { uncapped: 1 },
    "resource:3dfx.com/card": { free: 1 },
  });
  expect([explain("web/pod/odd").code, roles.web?.pendingRequests.cpu]).toEqual(["too-large", 1]);
});

test("a dump that could not be exported again is refused", async () => {
  const keys = Array.from({ length: 70 }, (_, at) => [`requests.example.com/r${at}`, "1"]);
  await expect(mirrorOf([n1, k.quota("web/q", Object.fromEntries(keys))])).rejects.toThrow(
    "past the limit of 64 resources",
  );
});

test("previews count pods, and never move one that is being deleted", async () => {
  const metadata = {
    deletionTimestamp: new Date(START).toISOString(),
    deletionGracePeriodSeconds: 30,
  };
  const { preview } = await mirrorOf([
    k.node("n1", { cpu: "4", pods: "1" }),
    k.node("n2", { cpu: "4", pods: "2" }),
    k.pod("web/leaving", "n1", k.box("1"), { metadata }),
    k.pod("web/big", undefined, k.box("10")),
  ]);
  expect((await preview(c.work("db", "0.1", 5))).effects.started).toMatchObject([{ count: 2 }]);
  expect((await preview(c.node("n3", "32"))).effects.started).toMatchObject([
    { workload: "web/pod/big" },
  ]);
  expect((await preview(c.nodeState("n1", "drained"))).effects).toMatchObject({
    moved: [],
    stopped: [{ count: 1 }],
  });
});

test("pods of one namespace alone are likely a forgotten -A", async () => {
  const { said } = await mirrorOf([
    n1,
    k.namespace("kube-system"),
    k.pod("default/p", "n1", k.box()),
  ]);
  expect(said).toContain("save it again with -A");
});
