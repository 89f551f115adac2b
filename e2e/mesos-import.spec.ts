import { expect } from "@playwright/test";
import { upload } from "./testing/api";
import {
  cell,
  fill,
  node,
  openForm,
  press,
  row,
  save,
  test,
  visit,
  workload,
} from "./testing/pages";

const STATE = JSON.stringify({
  version: "1.11.0",
  slaves: [{ id: "S0", hostname: "10.0.0.1", resources: { cpus: 4, mem: 4096 } }],
  frameworks: [
    {
      ...{ id: "f", name: "marathon", role: "web" },
      tasks: [
        { id: "t", name: "api", slave_id: "S0", state: "TASK_RUNNING", resources: { cpus: 1 } },
      ],
    },
  ],
});

test("a snapshot shows its age, refuses an edit, and is copied in one action", async ({
  page,
  api,
}) => {
  await api.create();
  await visit(page, api.id, "/import");
  await page.getByLabel("Choose files").setInputFiles(upload("state.json", STATE));
  await expect(page.getByRole("region", { name: "A snapshot of Mesos 1.11.0" })).toContainText(
    "live tasks: 1",
  );
  await page.getByRole("button", { name: `Import into ${api.id}` }).click();
  const banner = page.getByRole("region", { name: "Observed cluster" });
  await expect(banner).toContainText(/imported (just now|\d+ seconds ago)/);

  await visit(page, api.id, "/roles");
  const form = await openForm(page, "Set quota of web");
  await fill(form, { "CPU limit": "2" });
  await press(form, "Save quota");
  await expect(form.getByRole("alert")).toContainText("make a managed copy");
  await press(form, "Cancel");

  await save(await openForm(banner, "Make a managed copy"), "Make the copy");
  await expect(page).toHaveURL(new RegExp(`${api.id}-copy$`));
  await expect(banner).toBeHidden();
  await page.goto("about:blank");
  const { body } = await api.send("DELETE", `${api.cluster}-copy`);
  expect(body).toMatchObject({ mode: "managed", counts: { running: 1 } });
});

test("a snapshot asks before it replaces a managed cluster, and hides the options of other files", async ({
  page,
  api,
}) => {
  await api.create(node("n1"));
  await visit(page, api.id, "/import");
  await page.getByLabel("Choose files").setInputFiles(upload("state.json", STATE));
  await expect(page.getByText('or tick "Replace all that the cluster holds"')).toBeVisible();
  await expect(page.getByLabel("Default role")).toBeHidden();
  await page.getByLabel("Replace all that the cluster holds").check();
  await expect(page.getByText("all of which this replaces")).toBeVisible();
  await expect(page.getByText("task started")).toBeHidden();
});

test("a Marathon app is imported, and has a page under its id", async ({ page, api }) => {
  await api.create(node("n1"));
  await visit(page, api.id, "/import");
  await page
    .getByLabel("Choose files")
    .setInputFiles(upload("app.json", '{"id": "/shop/web", "instances": 3}'));
  await expect(page.getByRole("region", { name: "1 app and 0 pods of marathon" })).toBeVisible();
  await page.getByRole("button", { name: `Import into ${api.id}` }).click();
  await expect(page.getByText("3 tasks started").first()).toBeVisible();
  await visit(page, api.id, "/workloads");
  await page.getByRole("link", { name: "/shop/web" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("/shop/web");
});

test("the node form takes an agent's resources, static reservations included", async ({
  page,
  api,
}) => {
  await api.create();
  await visit(page, api.id, "/nodes");
  const form = await openForm(page, "Add a node");
  await fill(form, {
    Name: "a1",
    "Or a Mesos agent's --resources": "cpus(kafka):4;cpus:2;mem:8192;ports:[31000-32000]",
  });
  await expect(form).toContainText("Reserved for kafka: 4 cores.");
  await save(form, "Add node");
  expect(await api.all("/nodes")).toMatchObject([
    { capacity: { cpu: 6, memory: 8192 }, ports: [{ begin: 31_000, end: 32_000 }] },
  ]);
  expect(await api.all("/reservations")).toMatchObject([
    { role: "kafka", kind: "static", resources: { cpu: 4 } },
  ]);
});

test("roles and workloads group by scheduler, and a raised quota starts waiting agents", async ({
  page,
  api,
}) => {
  await api.create(
    node("n1", 16),
    { type: "setQuota", role: "ci", limit: { cpu: 3 } },
    { ...workload("jenkins-marathon", "ops", 1), scheduler: "root", hostsScheduler: "jenkins" },
    { ...workload("agent", "ci", 4, 2), scheduler: "jenkins" },
  );
  await visit(page, api.id, "/roles");
  await page.getByLabel("Grouping").selectOption("By scheduler");
  const jenkins = row(page, "jenkins");
  await expect(jenkins).toContainText("a task of root");
  await expect(cell(jenkins, "CPU")).toContainText(/2 of 3 cores.*1 core left/);
  await save(await openForm(jenkins, "Edit quota of ci"), "Save quota", { "CPU limit": "10" });
  await expect(cell(jenkins, "Role")).toContainText("4 running");

  await visit(page, api.id, "/workloads?group=scheduler");
  await expect(page.getByRole("table", { name: "Workloads" })).toContainText(
    /root.*jenkins-marathon.*jenkins.*agent/,
  );
  expect(await api.all("/schedulers")).toMatchObject([
    { scheduler: "root", role: "ops" },
    { scheduler: "jenkins", parent: "root", role: "ci", left: { cpu: 2 } },
  ]);
});
