import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { agent, masterAt, scalars, test } from "./testing/mesos";
import { fill, openForm, press, visit } from "./testing/pages";
import { startServer } from "./testing/server";

const AGENT = "312dc1dc-9b39-474f-8295-87fc43872e7c-S0";

test("DC/OS's guide runs on a new demo, and /mesos asks which cluster once there are two", async ({
  page,
  request,
}) => {
  const server = await startServer();
  try {
    const mesos = masterAt(request, `${server.url}/mesos`);
    const owned = { role: "confluent-kafka-role", reservation: { principal: "bootstrapuser" } };
    const ports = {
      name: "ports",
      type: "RANGES",
      ranges: { range: [{ begin: 8112, end: 8114 }] },
      ...owned,
    };
    const reservation = {
      agent_id: { value: AGENT },
      resources: [...scalars("4/512", owned), ports],
    };
    expect(await mesos.status("RESERVE_RESOURCES", reservation)).toBe(202);
    await page.goto(`${server.url}/mesos/#/agents/${AGENT}`);
    await expect(page.getByRole("table", { name: "Reservations" })).toContainText(
      "confluent-kafka-role",
    );
    expect(await mesos.status("UNRESERVE_RESOURCES", reservation)).toBe(202);

    const guarantee = scalars("2/4096", { role: "*" });
    expect(
      await mesos.status("SET_QUOTA", { quota_request: { force: true, role: "high", guarantee } }),
    ).toBe(200);
    expect((await mesos.read("GET_QUOTA")).status.infos).toContainEqual({
      role: "high",
      guarantee: scalars("2/4096"),
    });
    expect(await mesos.status("REMOVE_QUOTA", { role: "high" })).toBe(200);
    expect(
      await mesos.status("UPDATE_WEIGHTS", { weight_infos: [{ role: "perf", weight: 5 }] }),
    ).toBe(200);
    expect((await mesos.read("GET_WEIGHTS")).weight_infos).toContainEqual({
      role: "perf",
      weight: 5,
    });
    await page.goto(`${server.url}/mesos/#/roles`);
    await expect(page.getByRole("rowheader", { name: "perf" })).toBeVisible();
    await page.goto("about:blank");

    await request.post(`${server.url}/api/v1/clusters`, { data: { id: "second" } });
    expect(await (await mesos.send("GET_HEALTH")).text()).toContain(
      "set APPORTION_DEFAULT_CLUSTER",
    );
  } finally {
    await server.stop();
  }
});

test("APPORTION_DEFAULT_CLUSTER chooses the cluster behind /mesos", async ({ request }) => {
  const server = await startServer({ APPORTION_DEFAULT_CLUSTER: "second" });
  try {
    const mesos = masterAt(request, `${server.url}/mesos`);
    expect(await mesos.status("GET_HEALTH")).toBe(404);
    await request.post(`${server.url}/api/v1/clusters`, { data: { id: "second" } });
    expect((await mesos.get("/state")).cluster).toBe("second");
  } finally {
    await server.stop();
  }
});

test("a form's copied command makes the same edit, whatever was typed", async ({
  page,
  context,
  api,
  mesos,
  baseURL,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await api.create(agent());
  await visit(page, api.id, "/nodes/n1");
  const form = await openForm(page, "Reserve");
  const [role, principal] = ["o'brien/$HOME", '`echo no` "ops" \\'];
  await fill(form, { Role: role, "CPU to reserve": "500m", Ports: "8112-8114", Owner: principal });
  await press(form, "Copy as curl for Mesos");
  await expect(form).toContainText("Copied.");
  expect((await api.get("/reservations")).items).toEqual([]);

  const script = await page.evaluate(() => navigator.clipboard.readText());
  await promisify(execFile)("sh", ["-c", script], {
    env: { ...process.env, MESOS_URL: baseURL + mesos.url, no_proxy: "*" },
  });
  expect((await api.get("/reservations")).items).toMatchObject([
    { node: "n1", role, principal, resources: { cpu: 0.5 }, ports: [{ begin: 8112, end: 8114 }] },
  ]);
});

test("each edit has its calls, with notes on what Mesos lacks", async ({ api }) => {
  await api.create(agent(), {
    type: "reserve",
    node: "n1",
    role: "r",
    principal: "ops",
    resources: { cpu: 1, memory: 100 },
  });
  const scriptOf = async (command: object) => {
    const { body } = await api.send("POST", `${api.cluster}/mesos-script`, {
      data: { commands: [command] },
    });
    return {
      calls: [...body.script.matchAll(/-d '(.*)'/g)].map(([, json]) => JSON.parse(json)),
      notes: body.notes,
    };
  };
  const { calls, notes } = await scriptOf({
    type: "setQuota",
    role: "a/b",
    limit: { memory: "1GiB" },
    expiresAt: "2099-01-01T00:00:00Z",
  });
  expect(calls).toEqual([
    {
      type: "UPDATE_QUOTA",
      update_quota: { quota_configs: [{ role: "a/b", limits: { mem: { value: 1024 } } }] },
    },
  ]);
  expect(notes).toEqual([expect.stringContaining("expires"), expect.stringContaining("nested")]);
  expect(
    (await scriptOf({ type: "updateReservation", id: "r1", resources: { cpu: 0.25, memory: 300 } }))
      .calls,
  ).toMatchObject([
    { unreserve_resources: { resources: [{ name: "cpus", scalar: { value: 0.75 } }] } },
    { reserve_resources: { resources: [{ name: "mem", scalar: { value: 200 } }] } },
  ]);
});
