import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import * as c from "@/lib/engine/testing/commands";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { askFit } from "./fit";
import { quotaYaml } from "./platform-scripts";
import { mirrorOf } from "./testing/kubernetes";

const n1 = k.node("n1", "12/64Gi");

// prettier-ignore
test.each<[string, object, object[], number, string]>([
  ["a limit is the request", k.box("", "3"), [], 4, "Needs 3 cores"],
  ["a range's default request", k.box(), [k.limitRange("web/r", { default: { cpu: "6" }, defaultRequest: { cpu: "2" } })], 6, "Needs 2 cores"],
  ["a range's max, for both", k.box(), [k.limitRange("web/r", { max: { cpu: "4" }, min: { cpu: "1" } })], 3, "Needs 4 cores"],
  ["its own limit before a default request", k.box("", "4"), [k.limitRange("web/r", { defaultRequest: { cpu: "1" } })], 3, "Needs 4 cores"],
  ["a default limit below its request", k.box("3"), [k.limitRange("web/r", { default: { cpu: "2" } })], 0, "more cpu than its limit"],
  ["a range's min", k.box("1"), [k.limitRange("web/r", { min: { cpu: "2" } })], 0, "at least 2 of cpu"],
  ["a range's ratio", k.box("1", "3"), [k.limitRange("web/r", { maxLimitRequestRatio: { cpu: "2" } })], 0, "at most 2 times"],
  ["a GPU with no limit", k.box({ "nvidia.com/gpu": "1" }), [], 0, "equal to its request"],
  ["a value that a quota needs", k.box("1"), [k.quota("web/q", { "limits.memory": "1Gi" })], 0, "must state limits.memory"],
  ["a quota of limits", k.box("1", "3"), [k.quota("web/q", { "limits.cpu": "10" }, { "limits.cpu": "1" })], 3, "3 cores, and limits.cpu"],
  ["a scope that matches", k.box(), [k.quota("web/q", { pods: "2" }, { pods: "1" }, { scopes: ["BestEffort"] })], 1, "the quota q"],
  ["a scope that does not", k.box("2"), [k.quota("web/q", { pods: "0" }, {}, { scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["high"] }] } })], 6, "Needs 2 cores"],
  ["a count of objects", k.box("1"), [k.quota("web/q", { "count/deployments.apps": "1" }, { "count/deployments.apps": "1" })], 0, "no further Deployment"],
  ["another namespace's quota", k.box("2"), [k.quota("db/q", { cpu: "0" })], 6, "Needs 2 cores"],
])("a manifest's pods go by %s", async (_what, container, policies, count, next) => {
  const { fit } = await mirrorOf([n1, k.namespace("web", { team: "shop" }), ...policies], { nestUnder: "team" });
  expect(await fit(k.deployment("web/d", 9, container))).toMatchObject({ count: 9, fit: count, next: { message: expect.stringContaining(next) } });
});

test("a rollout takes the place of its own pods, and warns when its surge has no room", async () => {
  const old = [0, 1, 2, 3].map((at) =>
    k.pod(`web/p${at}`, "n1", k.box("2", "2"), { metadata: k.ownedBy("ReplicaSet", "d", "abc") }),
  );
  const { fit } = await mirrorOf([
    n1,
    ...old,
    k.quota("web/q", { "limits.cpu": "11" }, { "limits.cpu": "8" }),
  ]);
  const rollout = async (replicas: number, strategy?: object) => {
    const { fit: count, warnings } = await fit(
      k.deployment("web/d", replicas, k.box("2", "2"), { spec: { strategy } }),
    );
    return [count, warnings?.[1]];
  };
  expect(await rollout(4)).toEqual([4, undefined]);
  expect(await rollout(4, { rollingUpdate: { maxSurge: "26%" } })).toEqual([
    4,
    expect.stringMatching(/add 2 pods at a time, and there is room for 1.*limits.cpu/),
  ]);
  expect(await rollout(5)).toEqual([5, expect.stringContaining("room for none")]);
  expect(await rollout(5, { type: "Recreate" })).toEqual([5, undefined]);
  expect(await rollout(6)).toEqual([5, undefined]);
});

test("a Job counts its parallelism, and a StatefulSet's claims only may fit", async () => {
  const { fit } = await mirrorOf([n1]);
  const like = (kind: string, spec: object) =>
    fit({ ...k.deployment("web/d", 2, k.box("1"), { spec }), kind });
  expect((await like("Job", { parallelism: 8, completions: 3 })).message).toBe("All 3 fit.");
  expect((await like("StatefulSet", { volumeClaimTemplates: [{}] })).message).toBe(
    "All 2 may fit. It uses persistent volumes, which Apportion does not model.",
  );
});

test("a manifest that cannot be answered says why, and a lead asks only of their own", async () => {
  const { server, fit } = await mirrorOf([n1, k.namespace("web"), k.namespace("db")]);
  const web = k.deployment("web/d", 1, k.box("1"));
  await expect(fit(k.namespace("web"))).rejects.toThrow("only Namespace");
  await expect(fit(k.list(web, web))).rejects.toThrow("one at a time");
  await expect(fit(k.deployment("web/d", 1, k.box("1/1GB")))).rejects.toThrow(
    "spec.template.spec.containers.0.resources.requests.memory",
  );
  await expect(fit(web, { role: "db" })).rejects.toThrow("for the namespace web");
  await expect(
    askFit(server.as(["lead", "db"]).service, "main", { manifest: JSON.stringify(web) }),
  ).rejects.toMatchObject({ status: 403 });
});

test("a quota exports as edits of those that are there, and gives the drafted limit", async () => {
  const quotas = [
    k.quota("web/a", { cpu: "10", services: "3" }),
    k.quota("web/b", { "requests.cpu": "6", pods: "5" }),
    k.quota("web/c", { cpu: "50" }),
  ];
  const { server } = await mirrorOf([n1, ...quotas, k.namespace("no")]);
  const limit = { cpu: 12.5, memory: "8GiB", gpu: 2 };
  const { script, notes } = await quotaYaml(server.service, "main", {
    commands: [
      { type: "setQuota", role: "web", limit },
      c.guarantee("no", "1", { limit: { cpu: 2 } }),
    ],
  });
  const documents = parseAllDocuments(script, { version: "1.1" }).map((one) => one.toJS());
  expect(
    documents.map(({ metadata, spec }) => [metadata.namespace, metadata.name, spec.hard]),
  ).toEqual([
    [
      "web",
      "a",
      { cpu: "12500m", services: "3", "requests.memory": "8Gi", "requests.nvidia.com/gpu": "2" },
    ],
    ["web", "b", { "requests.cpu": "12500m" }],
    ["no", "apportion", { "requests.cpu": "2" }],
  ]);
  expect(notes.join()).toContain("never a guarantee");
  expect((await server.load({ f: k.list(n1, ...quotas, ...documents) })).roles.web?.limit).toEqual({
    ...limit,
    memory: 8192,
  });
});

test("a quota that is met exactly is met, in decimal units too", async () => {
  for (const key of ["requests.memory", "limits.memory"]) {
    const { fit } = await mirrorOf([n1, k.quota("web/q", { [key]: "1G" })]);
    expect((await fit(k.deployment("web/d", 6, k.box("", "/200M")))).fit).toBe(5);
  }
});

test("a rollout keeps its room from a pod that waits", async () => {
  const old = [0, 1].map((at) =>
    k.pod(`web/p${at}`, "n1", k.box("6"), { metadata: k.ownedBy("ReplicaSet", "d", "abc") }),
  );
  const { fit } = await mirrorOf([n1, ...old, k.pod("db/p", undefined, k.box("12"))]);
  expect((await fit(k.deployment("web/d", 2, k.box("6")))).fit).toBe(2);
});

test("volume claims count against their quota", async () => {
  const { fit } = await mirrorOf([
    n1,
    k.quota("web/q", { "requests.storage": "300Gi" }, { "requests.storage": "50Gi" }),
  ]);
  const volumeClaimTemplates = [{ spec: { resources: { requests: { storage: "100Gi" } } } }];
  const set = {
    ...k.deployment("web/d", 3, k.box("1"), { spec: { volumeClaimTemplates } }),
    kind: "StatefulSet",
  };
  expect(await fit(set)).toMatchObject({
    fit: 2,
    next: { message: expect.stringContaining("requests.storage") },
  });
});

test("volume claims that meet their quota exactly meet it, in decimal units too", async () => {
  const { fit } = await mirrorOf([n1, k.quota("web/q", { "requests.storage": "1G" })]);
  const volumeClaimTemplates = [{ spec: { resources: { requests: { storage: "200M" } } } }];
  const set = k.deployment("web/d", 6, k.box("1"), { spec: { volumeClaimTemplates } });
  expect(await fit({ ...set, kind: "StatefulSet" })).toMatchObject({ fit: 5, quotaAllows: 5 });
});

test("what a manifest's answer leaves out is said, and a mistyped key is refused", async () => {
  const { fit } = await mirrorOf([n1, k.namespace("web")]);
  const { warnings } = await fit(
    k.list(k.deployment("wbe/d", 1, k.box("1")), {
      ...k.deployment("web/a", 1, k.box()),
      kind: "DaemonSet",
    }),
  );
  expect(warnings?.join()).toMatch(/no namespace wbe.*DaemonSet are not counted/);
  await expect(
    fit(k.deployment("web/d", 1, { name: "app", resources: { request: { cpu: 99 } } })),
  ).rejects.toThrow('no field "request"');
});
