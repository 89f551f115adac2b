/** The statuses and figures are those of Mesos 1.11's own tests and handlers. */
import { expect } from "@playwright/test";
import { agent, scalars, stack, test } from "./testing/mesos";

const running = (role: string, cpu: number, memory: number, more = {}) => ({
  type: "putWorkload",
  name: `${role}-${cpu}`,
  role,
  requests: { cpu, memory },
  ...more,
});
const setQuota = (role: string, guarantee: object[], force = false) => ({
  quota_request: { role, guarantee, force },
});
const values = (amounts: object) =>
  Object.fromEntries(Object.entries(amounts).map(([name, value]) => [name, { value }]));
const config = (guarantees: object, limits: object, force = false) => ({
  force,
  quota_configs: [{ role: "r", guarantees: values(guarantees), limits: values(limits) }],
});

test("a guarantee past the capacity needs force", async ({ api, mesos }) => {
  await api.create(agent(), { type: "reserve", node: "n1", role: "other", resources: { cpu: 2 } });
  expect(await mesos.status("SET_QUOTA", setQuota("s", scalars("3/2048")))).toBe(409);
  expect(await mesos.status("UPDATE_QUOTA", config({ cpus: 3, mem: 2048 }, {}))).toBe(400);
  expect(await mesos.status("SET_QUOTA", setQuota("fits", scalars("1/512")))).toBe(200);
  expect(await mesos.status("SET_QUOTA", setQuota("s", scalars("3/2048"), true))).toBe(200);
  expect(await mesos.status("UPDATE_QUOTA", config({ cpus: 3, mem: 2048 }, {}, true))).toBe(200);
});

test("SET_QUOTA sets guarantee and limit alike, once, whatever is consumed", async ({
  api,
  mesos,
  request,
}) => {
  await api.create(agent(), running("a/b", 2, 1024));
  const set = (guarantee: object[], force = false) =>
    mesos.status("SET_QUOTA", setQuota("a/b", guarantee, force));
  const ports = { name: "ports", type: "RANGES", ranges: { range: [{ begin: 2000, end: 2001 }] } };
  const wrong = [[], [ports], scalars("1/1", stack("a")), [...scalars("1/1"), ...scalars("1/1")]];
  for (const guarantee of wrong) expect(await set(guarantee)).toBe(400);
  expect([await set(scalars("1/512")), await set(scalars("1/512"), true)]).toEqual([200, 400]);
  const amounts = { cpu: 1, memory: 512 };
  expect((await api.get("/roles")).items[1]).toMatchObject({
    guarantee: amounts,
    limit: amounts,
    running: 1,
  });
  expect((await api.get("/audit")).items[0]).toMatchObject({
    summary: "Set the quota of a/b",
    reason: "Mesos call SET_QUOTA",
  });
  const remove = async () => (await request.delete(`${mesos.url}/master/quota/a/b`)).status();
  expect([await remove(), await remove()]).toEqual([200, 400]);
  expect(await mesos.read("GET_QUOTA")).toEqual({ status: {} });
});

test("UPDATE_QUOTA refuses a limit below what is consumed, and evicts nothing", async ({
  api,
  mesos,
}) => {
  await api.create(agent(), running("r", 2, 1024));
  const limit = (cpus: number, force = false) =>
    mesos.status("UPDATE_QUOTA", config({}, { cpus }, force));
  expect([await limit(1), await limit(2), await limit(1, true)]).toEqual([400, 200, 200]);
  expect((await api.get()).counts.running).toBe(1);
});

test("GET_QUOTA gives infos and configs, and amounts have bounds", async ({ api, mesos }) => {
  await api.create(agent());
  expect(
    await mesos.status("UPDATE_QUOTA", config({ cpus: 1, mem: 1024 }, { cpus: "2", mem: 2048 })),
  ).toBe(200);
  const status = {
    infos: [{ role: "r", guarantee: scalars("1/1024") }],
    configs: [
      {
        role: "r",
        guarantees: values({ cpus: 1, mem: 1024 }),
        limits: values({ cpus: 2, mem: 2048 }),
      },
    ],
  };
  expect([await mesos.read("GET_QUOTA"), await mesos.get("/quota")]).toEqual([{ status }, status]);
  for (const [guarantees, limits] of [
    [{}, { cpus: 1e12 + 1 }],
    [{}, { mem: 2 ** 40 + 1 }],
    [{ cpus: 2 }, { cpus: 1 }],
    [{ cpus: -1 }, {}],
  ]) {
    expect(await mesos.status("UPDATE_QUOTA", config(guarantees!, limits!, true))).toBe(400);
  }
  await mesos.status("UPDATE_QUOTA", config({ cpus: 1.5011 }, { cpus: 1.5015 }));
  expect((await api.get("/roles")).items[0]).toMatchObject({
    guarantee: { cpu: 1.501 },
    limit: { cpu: 1.502 },
  });
});

test("/roles counts a reservation in use once", async ({ api, mesos }) => {
  const node = (name: string, cpu: number) => ({
    type: "putNode",
    name,
    capacity: { cpu, memory: 10 * cpu },
  });
  const reserve = (name: string, cpu: number) => ({
    type: "reserve",
    node: name,
    role: "r",
    resources: { cpu, memory: 10 * cpu },
  });
  await api.create(
    ...[node("a", 1), node("b", 10), node("c", 1100), reserve("a", 1), reserve("c", 100)],
    ...[running("r", 1, 10, { node: "a" }), running("r", 10, 100, { node: "b" })],
  );
  expect((await mesos.get("/roles")).roles).toEqual([
    {
      name: "r",
      weight: 1,
      frameworks: ["apportion"],
      resources: { cpus: 11, mem: 110 },
      allocated: { cpus: 11, mem: 110 },
      offered: {},
      reserved: { cpus: 101, mem: 1010 },
      quota: { role: "r", guarantee: {}, limit: {}, consumed: { cpus: 111, mem: 1110 } },
    },
  ]);
});

test("reservations go by their principal and labels, merge, and are released in part", async ({
  api,
  mesos,
}) => {
  await api.create(agent());
  const as = (value?: string, role = "r") => ({
    role,
    reservation: { principal: "ops", labels: value && { labels: [{ key: "foo", value }] } },
  });
  const reserve = (resources: object[]) => mesos.onAgent("RESERVE_RESOURCES", { resources });
  const unreserve = (resources: object[]) => mesos.onAgent("UNRESERVE_RESOURCES", { resources });
  expect([
    await reserve(scalars("4/4096", as())),
    await unreserve(scalars("4/4096", as())),
  ]).toEqual([409, 409]);
  for (const wrong of [
    as(undefined, "*"),
    { role: "r" },
    {},
    { ...as(), revocable: {} },
    { ...as(), ...stack("other") },
  ]) {
    expect(await reserve(scalars("1/512", wrong))).toBe(400);
  }
  for (const value of ["bar", "bar", "baz"])
    expect(await reserve(scalars("0.5/256", as(value)))).toBe(202);
  expect(await unreserve(scalars("1/512", as()))).toBe(409);
  expect(await unreserve(scalars("0.25/512", as("bar")))).toBe(202);
  expect((await api.get("/reservations")).items).toMatchObject([
    { principal: "ops", labels: { foo: "bar" }, resources: { cpu: 0.75 } },
    { labels: { foo: "baz" }, resources: { cpu: 0.5, memory: 256 } },
  ]);
  expect(
    await mesos.status("RESERVE_RESOURCES", {
      agent_id: { value: "S9" },
      resources: scalars("1/1", as()),
    }),
  ).toBe(400);
});

test("a source moves a reservation in one call", async ({ api, mesos }) => {
  await api.create(agent());
  const move = (from: string[], to: string[]) =>
    mesos.onAgent("RESERVE_RESOURCES", {
      source: scalars("1/10", stack(...from)),
      resources: scalars("1/10", stack(...to)),
    });
  const [foo, bar] = [
    ["role", "role/foo"],
    ["role", "role/bar"],
  ];
  expect([await move(bar, foo), await move([], foo), await move(foo, bar)]).toEqual([
    409, 202, 202,
  ]);
  const [{ total_resources }] = (await mesos.read("GET_AGENTS")).agents;
  expect(total_resources.filter((one: object) => !("role" in one))).toEqual(
    scalars("1/10", stack(...bar)),
  );
  expect(await move(bar, ["other"])).toBe(202);
  expect((await api.get("/reservations")).items).toMatchObject([{ role: "other" }]);
});

test("a static reservation can be refined, but not released", async ({ api, mesos, request }) => {
  await api.create(agent(), {
    type: "reserve",
    node: "n1",
    role: "a",
    kind: "static",
    resources: { cpu: 2, memory: 1024 },
  });
  const post = async (path: string, more: object) => {
    const form = { slaveId: "S0", resources: JSON.stringify(scalars("1/512", more)) };
    return (await request.post(mesos.url + path, { form })).status();
  };
  const refined = {
    reservations: [
      { type: "STATIC", role: "a" },
      { type: "DYNAMIC", role: "a/b" },
    ],
  };
  expect([await post("/unreserve", { role: "a" }), await post("/master/reserve", refined)]).toEqual(
    [400, 202],
  );
  const half = { cpus: 1, mem: 512, disk: 0, gpus: 0 };
  expect((await mesos.get("/slaves")).slaves[0].reserved_resources).toEqual({
    a: half,
    "a/b": half,
  });
  expect(await post("/unreserve", refined)).toBe(202);
  expect((await api.get("/reservations")).items).toMatchObject([
    { kind: "static", resources: { cpu: 2 } },
  ]);
});

test("weights and role names are validated, all or nothing", async ({ api, mesos, request }) => {
  await api.create();
  const update = (...weight_infos: object[]) => mesos.status("UPDATE_WEIGHTS", { weight_infos });
  const wrongRoles = ["", "..", "-foo", "/foo", "foo/", "foo/-bar", "foo/*", "foo bar", undefined];
  for (const wrong of [
    ...[0, -1, "two", undefined].map((weight) => ({ weight })),
    ...wrongRoles.map((role) => ({ role })),
  ]) {
    expect(await update({ role: "fine", weight: 2 }, { role: "r", weight: 5, ...wrong })).toBe(400);
  }
  expect(await mesos.read("GET_WEIGHTS")).toEqual({});
  const weights = ["*", "...", "123", "foo..bar", "foo/.bar"].map((role) => ({ role, weight: 5 }));
  expect(await update(...weights.slice(1))).toBe(200);
  expect(
    (await request.put(`${mesos.url}/weights`, { data: [{ role: " * ", weight: 5 }] })).status(),
  ).toBe(200);
  expect(await mesos.get("/weights")).toEqual(weights);
});

test("an agent is deactivated, drained and reactivated", async ({ api, mesos }) => {
  await api.create(agent(), running("r", 1, 1));
  const calls = ["REACTIVATE_AGENT", "DEACTIVATE_AGENT", "DEACTIVATE_AGENT"];
  for (const [at, call] of calls.entries())
    expect(await mesos.onAgent(call)).toBe(at === 0 ? 400 : 200);
  expect((await mesos.read("GET_TASKS")).tasks).toHaveLength(1);
  expect(await mesos.onAgent("DRAIN_AGENT", { max_grace_period: { seconds: 10 } })).toBe(200);
  expect((await mesos.read("GET_AGENTS")).agents).toMatchObject([
    {
      deactivated: true,
      drain_info: { state: "DRAINED", config: { max_grace_period: { nanoseconds: 1e10 } } },
    },
  ]);
  expect((await mesos.read("GET_TASKS")).tasks).toEqual([]);
  expect(await mesos.onAgent("REACTIVATE_AGENT")).toBe(200);
  expect((await api.get()).counts.running).toBe(1);
  expect(await mesos.onAgent("DRAIN_AGENT", { mark_gone: true })).toBe(200);
  expect((await api.get()).counts.nodes).toBe(0);
});

test("the state shows a task's reserved and unreserved parts, and its limits", async ({
  api,
  mesos,
}) => {
  await api.create(
    agent(),
    {
      type: "reserve",
      node: "n1",
      role: "r",
      resources: { cpu: 0.5, memory: 100 },
      ports: [{ begin: 2000, end: 2001 }],
    },
    running("r", 2, 300, {
      limits: { cpu: 3, memory: "unlimited" },
      ports: [{ begin: 2000, end: 2000 }],
    }),
  );
  const [task] = (await mesos.read("GET_STATE")).get_tasks.tasks;
  const user = { allocation_info: { role: "r" } };
  const reserved = { ...user, role: "r", reservation: {}, ...stack("r") };
  expect(task.resources).toEqual([
    ...scalars("1.5/200", { ...user, role: "*" }),
    ...scalars("0.5/100", reserved),
    { name: "ports", type: "RANGES", ranges: { range: [{ begin: 2000, end: 2000 }] }, ...reserved },
  ]);
  expect(task.limits).toEqual(values({ cpus: 3, mem: "Infinity" }));

  const { slaves, frameworks } = await mesos.get("/master/state.json");
  const used = { cpus: 2, mem: 300, disk: 0, gpus: 0, ports: "[2000-2000]" };
  expect(frameworks[0].tasks).toMatchObject([
    { slave_id: "S0", role: "r", resources: used, limits: { cpus: 3 } },
  ]);
  expect(slaves).toMatchObject([
    {
      used_resources: used,
      resources: { cpus: 2 },
      unreserved_resources: { cpus: 1.5, ports: "[1025-1999, 2002-32000]" },
    },
  ]);
});

test("a wrong request gets Mesos's status, and its cause as text", async ({
  api,
  mesos,
  request,
}) => {
  await api.create();
  const answer = async (data: string, headers = {}, method = "POST") => {
    const options = {
      method,
      data: Buffer.from(data),
      headers: { "content-type": "application/json; charset=utf-8", ...headers },
    };
    const reply = await request.fetch(`${mesos.url}/api/v1`, options);
    return `${reply.status()} ${reply.headers()["content-type"]?.split(";")[0]} ${await reply.text()}`;
  };
  const health = '{"type":"GET_HEALTH","ignored":1}';
  expect(await answer(health)).toBe(
    '200 application/json {"type":"GET_HEALTH","get_health":{"healthy":true}}',
  );
  expect((await request.get(`${mesos.url}/master/health`)).status()).toBe(200);
  expect(await (await request.get(`${mesos.url}/version`)).json()).toEqual({ version: "1.11.0" });
  expect(await answer('{"type":"GET_FLAGS"}')).toBe(
    "501 text/plain Apportion does not serve GET_FLAGS.",
  );
  expect(await answer('{"type":"SET_QUOTA","set_quota":null}')).toBe(
    "400 text/plain set_quota: This is required.",
  );
  for (const body of ["{", "{}", '{"type":"constructor"}'])
    expect(await answer(body)).toMatch(/^400 text/);
  expect(await answer(health, {}, "PUT")).toMatch(/^405/);
  expect(await answer(health, { accept: "text/html" })).toMatch(/^406/);
  expect(await answer(health, { "content-type": "text/plain" })).toMatch(/^415/);
  expect(await answer(health, { origin: "http://elsewhere.example" })).toMatch(/^403/);
  expect((await request.get("/clusters/absent/mesos/roles")).status()).toBe(404);
});
