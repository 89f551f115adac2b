import { expect } from "@playwright/test";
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

test("the workload form counts matching nodes as the user types", async ({ page, api }) => {
  await api.create(
    node("n1", 8, { labels: { disk: "hdd" } }),
    node("n2", 8, { labels: { disk: "ssd" }, taints: [{ key: "team", value: "ml" }] }),
    node("n3", 8, { labels: { disk: "ssd" } }),
  );
  await visit(page, api.id, "/workloads");
  const form = await openForm(page, "Add workload");
  const count = form.getByRole("status");
  await fill(form, { Name: "db", Replicas: "3", Constraint: "disk = ssd" });
  await expect(count).toHaveText('At character 6: write "==" to compare.');
  await press(form, "Add workload");
  await expect(form.getByRole("alert")).toContainText("At character 6");
  await fill(form, { Constraint: "disc == ssd" });
  await expect(count).toHaveText('0 of 3 nodes match. No node has "disc".');
  await fill(form, { Constraint: "disk == ssd" });
  await expect(count).toHaveText("2 of 3 nodes match. It can start on 1: 1 is barred by a taint.");
  await fill(form, { Tolerations: "team=ml" });
  await expect(count).toHaveText("2 of 3 nodes match.");
  await form.getByText("Partitions and domains").click();
  await form.getByLabel("A partition's replicas go").selectOption("nodes");
  await save(form, "Add workload");

  const { items } = await api.get("/tasks");
  expect(items.map((task: { node: string | null }) => task.node)).toEqual(["n2", "n3", null]);
});

test("saving a form untouched changes nothing of a governed workload or its node", async ({
  page,
  api,
}) => {
  await api.create(
    node("n1", 8, { nodeType: "web", os: "windows", taints: [{ key: "k", effect: "NoExecute" }] }),
    {
      ...workload("store", "shop", 2),
      ...{ partitions: 2, apart: "domains", primaryRequests: { cpu: 2 }, upgrading: true },
      constraint: "NodeType == web",
      tolerations: [{ key: "k", operator: "Exists" }],
      containers: [{ name: "code", host: "container", settings: { shmSize: 64, memorySwap: -1 } }],
    },
  );
  const records = () => Promise.all([api.get("/nodes"), api.get("/workloads"), api.get("/tasks")]);
  const before = await records();
  await visit(page, api.id, "/nodes/n1");
  await save(await openForm(page, "Edit"), "Save node");
  await visit(page, api.id, "/workloads/store");
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(
    "ShmSizeInMB, for Linux alone",
  );
  await save(await openForm(page, "Edit"), "Save workload");
  expect(await records()).toEqual(before);

  await save(await openForm(page, "End upgrade"), "End upgrade");
  expect((await api.get("/workloads")).items[0].upgrading).toBe(false);
});

test("a node says who squeezes whom, and what the limits become", async ({ page, api }) => {
  await api.create(node("n1", 2), workload("process", "a", 1), {
    ...workload("container", "b", 1),
    limits: { cpu: 2 },
  });
  await visit(page, api.id, "/nodes/n1");
  const cpu = page.getByRole("group", { name: "CPU in a burst" });
  await expect(cpu).toContainText(
    "1 task is 0.333 cores short of its request. Short CPU slows work down.",
  );
  await expect(cpu.getByRole("list", { name: "Causes" })).toContainText(
    "container can take 1 core more than requested. Lower those limits",
  );
  await expect(page.getByRole("group", { name: "Memory in a burst" })).toContainText(
    "Every task gets its request.",
  );
  await expect(cell(row(page, "container"), "In Docker")).toContainText("NanoCpus2000000000");

  const [burst] = (await api.get("/bursts?node=n1")).items;
  expect(burst.resources.cpu.tasks).toMatchObject([
    { workload: "container", cause: "limit-above-request", short: { unenforced: 0 } },
    { workload: "process", short: { unenforced: 0.333334, enforced: 0.333334 } },
  ]);
  const [limits] = (await api.get("/limits?workload=process")).items;
  expect(limits.containers[0].windowsJob).toEqual({ CpuRate: 5000, JobMemoryLimit: 2 ** 30 });
});
