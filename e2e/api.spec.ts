import { expect } from "@playwright/test";
import { rawRequest, test } from "./testing/api";
import { startServer } from "./testing/server";

const node = (name: string, cpu = 4) => ({
  type: "putNode",
  name,
  capacity: { cpu, memory: "8GiB" },
});
const web = (replicas: number) => ({
  type: "putWorkload",
  name: "web",
  role: "shop/web",
  replicas,
  requests: { cpu: "500m", memory: 512 },
  limits: { cpu: 1 },
});

test("health, the OpenAPI document and the templates", async ({ api, request }) => {
  expect((await api.send("GET", "/api/v1/health")).status).toBe(200);
  expect(api.document).toMatchObject({ openapi: "3.1.0" });
  const references = JSON.stringify(api.document).matchAll(/"#\/components\/schemas\/(\w+)"/g);
  for (const [, name] of references) expect(api.document.components.schemas).toHaveProperty(name!);
  expect(await (await request.get("/api/v1/templates/nodes")).text()).toMatch(/name,/);
  expect((await api.send("GET", "/api/v1/templates/other")).status).toBe(404);
});

test("every documented list of the demo has items, as JSON and as CSV", async ({
  api,
  request,
}) => {
  const lists = ["nodes", "roles", "shares", "reservations", "workloads", "tasks", "findings"];
  for (const list of lists) {
    const path = `/api/v1/clusters/demo/${list}`;
    const { body } = await api.send("GET", `${path}?limit=1000`);
    expect(body.items.length, list).toBeGreaterThan(2);
    const csv = await (await request.get(`${path}?format=csv`)).text();
    expect(csv.trimEnd().split("\r\n"), list).toHaveLength(body.items.length + 1);
  }
  expect((await api.send("GET", "/api/v1/clusters/demo/tasks")).body.items).toHaveLength(100);
});

test("a cluster is created, listed and deleted", async ({ api }) => {
  const data = { id: api.id, name: "Mine", settings: { strategy: "pack" } };
  const created = await api.send("POST", "/api/v1/clusters", { data });
  expect(created).toMatchObject({ status: 201, headers: { location: api.cluster } });
  expect(await api.get()).toMatchObject({
    ...data,
    mode: "managed",
    revision: 1,
    settled: true,
    counts: { nodes: 0, workloads: 0, running: 0, pending: 0 },
  });
  expect((await api.send("POST", "/api/v1/clusters", { data })).status).toBe(409);
  expect((await api.send("POST", "/api/v1/clusters", { data: { id: "a b" } })).status).toBe(400);
  expect((await api.send("GET", "/api/v1/clusters")).body.items).toContainEqual(created.body);

  expect((await api.send("DELETE", `${api.cluster}?dryRun=true`)).status).toBe(400);
  expect((await api.send("DELETE", api.cluster)).status).toBe(200);
  for (const route of ["", "/nodes", "/audit", "/events", "/export"]) {
    expect((await api.send("GET", api.cluster + route)).status, route).toBe(404);
  }
  expect((await api.send("DELETE", api.cluster)).status).toBe(404);
  expect((await api.change([])).status).toBe(404);
});

test("the lists give amounts in cores and MiB", async ({ api }) => {
  const ports = [{ begin: 8112, end: 8114 }];
  await api.create(
    node("n1"),
    { type: "setQuota", role: "shop", guarantee: { cpu: 1 }, limit: { cpu: 2 } },
    { type: "reserve", node: "n1", role: "shop", resources: { cpu: 1.5 }, ports },
    {
      ...web(2),
      containers: [
        { name: "app", cpuShares: 3 },
        { name: "log", cpuShares: 1 },
      ],
    },
    { type: "putWorkload", name: "cron" },
    { type: "putWorkload", name: "huge", requests: { cpu: 9 } },
  );
  const cpu = { capacity: 4, requested: 1, limits: 2, uncapped: 1, reserved: 1.5, free: 2.5 };
  expect(await api.get()).toMatchObject({
    counts: { nodes: 1, workloads: 3, running: 3, pending: 1 },
    resources: { cpu, memory: { capacity: 8192, requested: 1024, free: 7168 } },
  });
  expect(await api.all("/nodes")).toMatchObject([
    { name: "n1", agentId: "n1", state: "active", tasks: 3, resources: { cpu } },
  ]);
  expect((await api.all("/roles"))[1]).toMatchObject({
    path: "shop",
    weight: 1,
    guarantee: { cpu: 1 },
    limit: { cpu: 2 },
    requested: { cpu: 1, memory: 1024 },
    consumed: { cpu: 1.5 },
    running: 2,
    pending: 0,
  });
  expect(await api.all("/reservations")).toMatchObject([
    { id: "r1", node: "n1", role: "shop", kind: "dynamic", ports, idle: { cpu: 0.5 } },
  ]);
  const [cron, , workload] = await api.all("/workloads", 2);
  expect([cron.role, cron.replicas, cron.requests, cron.limits]).toEqual(["*", 1, {}, {}]);
  expect(workload).toMatchObject({
    requests: { cpu: 0.5, memory: 512 },
    limits: { cpu: 1, memory: 512 },
    containers: [{ limits: { cpu: 0.75 } }, { limits: { cpu: 0.25 } }],
  });
  expect((await api.get("/tasks?workload=huge")).items).toMatchObject([{ index: 0, node: null }]);
  expect((await api.get("/tasks?workload=absent")).items).toEqual([]);
  expect((await api.all("/audit", 1)).map(({ revision }) => revision)).toEqual([2, 1]);
});

test("every command is taken, and has its effects", async ({ api }) => {
  await api.create(node("n1"), web(2));
  const tasks = (count: number) => [{ workload: "web", role: "shop/web", count }];
  const steps: [object, object?][] = [
    [{ type: "putNode", name: "n2", machine: { cpu: 5, memory: 5120 }, agentId: "S2" }],
    [{ type: "labelNode", node: "n2", set: { zone: "east" } }],
    [{ type: "setNodeState", node: "n1", state: "drained" }, { moved: tasks(2) }],
    [{ type: "removeNode", node: "n1" }],
    [{ type: "setQuota", role: "shop", limit: { cpu: 2 }, expiresAt: "2999-01-01T00:00:00Z" }],
    [{ type: "scaleWorkload", workload: "web", replicas: 9 }, { started: tasks(2) }],
    [{ type: "setQuota", role: "shop" }, { started: tasks(4) }],
    [
      { type: "updateSettings", settings: { memoryPercentage: 1, cpuPercentage: 1 } },
      { started: tasks(1) },
    ],
    [{ type: "finishTask", workload: "web", index: 0 }, { stopped: tasks(1) }],
    [{ type: "setWeight", role: "shop", weight: 2 }],
    [{ type: "reserve", node: "n2", role: "db", resources: { cpu: 1 }, principal: "ops" }],
    [{ type: "updateReservation", id: "r1", note: "For the migration" }],
    [{ type: "unreserve", id: "r1" }],
    [{ type: "removeWorkload", workload: "web" }, { stopped: tasks(8) }],
  ];
  for (const [at, [command, effects]] of steps.entries()) {
    const { body } = await api.change([command]);
    expect(body.effects, JSON.stringify([command, body])).toEqual({
      started: [],
      stopped: [],
      moved: [],
      ...effects,
    });
    expect(body.revision).toBe(at + 3);
  }
});

test("a dry run, its digest and an idempotency key", async ({ api }) => {
  await api.create(node("n1"));
  const preview = (await api.change([web(9)], "?dryRun=true")).body;
  expect((await api.get()).revision).toBe(2);
  expect((await api.change([web(9)], "?dryrun=true")).status).toBe(400);
  await api.change([node("n2")]);

  const confirm = (digest: string, replicas = 9) =>
    api.change([], "", {
      data: { commands: [web(replicas)], digest, reason: "Launch" },
      headers: { "Idempotency-Key": "launch" },
    });
  const stale = await confirm(preview.digest);
  expect(stale).toMatchObject({ status: 409, body: { error: { code: "stale-preview" } } });
  const done = await confirm(stale.body.preview.digest);
  expect(done.body).toEqual({ ...stale.body.preview, revision: 4 });
  expect((await confirm(done.body.digest)).body).toEqual(done.body);
  expect((await confirm(done.body.digest, 8)).status).toBe(409);
  expect((await api.get("/audit")).items[0]).toMatchObject({ revision: 4, reason: "Launch" });
});

test("each refusal is JSON, with its status and its place", async ({ api }) => {
  await api.create(node("n1"));
  const refusals: [object, number, string][] = [
    [{ type: "other" }, 400, "commands[1].type"],
    [{ ...web(1), requests: { cpu: -1 } }, 400, "commands[1].requests.cpu"],
    [{ ...web(1), requests: { cpu: 2 } }, 400, "commands[1].limits.cpu"],
    [{ type: "removeNode", node: "absent" }, 404, "commands[1].node"],
    [
      { type: "reserve", node: "n1", role: "a", resources: { cpu: 5 } },
      409,
      "commands[1].resources",
    ],
    [{ type: "setQuota", role: "a", guarantee: { cpu: 99 } }, 409, "commands[1].guarantee"],
    [web(1e9), 413, "commands[1].replicas"],
    [node("n".repeat(254)), 413, "commands[1].name"],
  ];
  for (const [command, status, place] of refusals) {
    const reply = await api.change([node("n2"), command]);
    expect([reply.status, reply.body.error.message]).toEqual([
      status,
      expect.stringContaining(place),
    ]);
  }
  for (const text of ["", "{", "null", "[]", '{"commands":{}}', "\xff"]) {
    expect((await api.change([], "", { data: Buffer.from(text, "latin1") })).status, text).toBe(
      400,
    );
  }
  const farCursor = Buffer.from('["n-1e+30"]').toString("base64url");
  for (const route of [
    "nodes?limit=1001",
    "nodes?limit=0",
    "nodes?cursor=x",
    "nodes?stat=down",
    `audit?cursor=${farCursor}`,
  ]) {
    expect((await api.send("GET", `${api.cluster}/${route}`)).status, route).toBe(400);
  }
  for (const path of [`${api.cluster}/racks`, "/api/v1/clusters/%00", "/api"]) {
    expect((await api.send("GET", path)).status, path).toBe(404);
  }
  for (const id of ["%E0", "%", "a%2"]) {
    expect((await api.send("GET", `/api/v1/clusters/${id}/nodes`)).status, id).toBe(400);
  }
  expect((await api.get()).revision).toBe(2);
});

test("a method that a route lacks gets 405, and the ones that it has", async ({ api }) => {
  for (const [template, operations] of Object.entries(api.document.paths)) {
    const allow = Object.keys(operations).join(", ").toUpperCase();
    const path = template.replace(/\{\w+\}/, api.id);
    for (const method of ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]) {
      if (allow.includes(method)) continue;
      expect(await api.send(method, path), `${method} ${path}`).toMatchObject({
        status: 405,
        headers: { allow },
      });
    }
  }
});

test("another Host is refused everywhere, and another Origin for writes", async ({
  api,
  baseURL,
}) => {
  await api.create();
  for (const path of ["/api/v1/health", "/api/v1/clusters", "/api/other", "/", "/clusters/demo"]) {
    for (const host of ["example.test", "localhost.example.test:3000", "127.0.0.1.example.test"]) {
      expect((await rawRequest(baseURL + path, { host })).status, host + path).toBe(403);
    }
    expect((await rawRequest(baseURL + path, { host: "localhost:3000" })).status).not.toBe(403);
  }
  for (const origin of ["http://example.test", "null", "http://127.0.0.1:1"]) {
    const headers = { origin };
    expect((await api.change([node("n1")], "", { headers })).status).toBe(403);
    expect((await api.send("DELETE", api.cluster, { headers })).status).toBe(403);
    expect((await api.send("POST", `${api.cluster}/imports`, { headers })).status).toBe(403);
    expect((await rawRequest(`${baseURL}/clusters/demo`, headers, [])).status).toBe(403);
  }
  expect(
    (await api.change([node("n1")], "", { headers: { origin: baseURL! } })).body.revision,
  ).toBe(2);
});

test("the event stream gives each revision, an expiry's too, and ends with the cluster", async ({
  api,
  baseURL,
}) => {
  await api.create(node("n1"));
  const reply = await fetch(`${baseURL}${api.cluster}/events`);
  expect(reply.headers.get("content-type")).toBe("text/event-stream");
  const events = reply.body!.pipeThrough(new TextDecoderStream()).getReader();
  let heard = "";
  const until = async (revision: number) => {
    while (!heard.includes(`data: {"revision":${revision}}\n\n`)) {
      const { done, value } = await events.read();
      expect(done).toBe(false);
      heard += value;
    }
  };
  await until(2);
  const expiresAt = new Date(Date.now() + 2_000).toISOString();
  await api.change([{ type: "reserve", node: "n1", role: "a", resources: { cpu: 1 }, expiresAt }]);
  await until(3);
  await until(4);
  expect(await api.all("/reservations")).toEqual([]);
  await api.send("DELETE", api.cluster);
  expect((await events.read()).done).toBe(true);
});

// On a server of its own, since no other test's page could follow its cluster meanwhile.
test("event streams stop at their limit, and a closed one makes room", async () => {
  const server = await startServer();
  try {
    const events = `${server.url}/api/v1/clusters/demo/events`;
    const all = new AbortController();
    const replies = [];
    while (replies.length <= 1_000 && replies.at(-1)?.status !== 429) {
      replies.push(await fetch(events, { signal: AbortSignal.any([all.signal]) }));
    }
    expect((await replies.at(-1)!.json()).error.message).toContain("1,000 open event streams");
    all.abort();
    await expect.poll(async () => (await fetch(events, { method: "HEAD" })).status).toBe(200);
  } finally {
    await server.stop();
  }
});
