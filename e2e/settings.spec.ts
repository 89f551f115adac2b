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

test("each group of settings is edited apart, and takes effect", async ({ page, api }) => {
  await api.create({ type: "putNode", name: "n1", machine: { cpu: 100, memory: "100GiB" } });
  await visit(page, api.id, "/settings");

  const capacity = await openForm(page, "Edit capacity");
  await fill(capacity, { "CPU for work (%)": "0" });
  await press(capacity, "Save settings");
  await expect(capacity.getByRole("alert")).toHaveText("Give a percentage above 0, up to 100.");
  await capacity.getByLabel("The runtime enforces capacities").check();
  await save(capacity, "Save settings", { "CPU for work (%)": "57" });
  await expect(page.getByRole("main")).toContainText("Work may use 57% of a machine's CPU");

  const placement = await openForm(page, "Edit placement");
  await placement.getByLabel("Pack").check();
  await placement.getByRole("group", { name: "Fault domains" }).getByLabel("Quorum safe").check();
  await save(placement, "Save settings");

  const rebalancing = await openForm(page, "Edit rebalancing");
  await rebalancing.getByLabel("Prevent transient overcommit").check();
  await save(rebalancing, "Save settings");

  const memory = await openForm(page, "Edit Memory");
  await memory.getByLabel("Buffer", { exact: true }).check();
  await save(memory, "Save settings", {
    "Its size (% of capacity)": "25",
    "Balancing threshold": "3",
    "Activity threshold (GiB)": "1.5",
  });
  await expect(cell(row(page, "Memory"), "Buffer or overbooking")).toHaveText("25% buffer");

  await save(await openForm(page, "Edit CPU"), "Save settings", { "Balancing threshold": "0" });
  await expect(cell(row(page, "CPU"), "Rebalancing")).toHaveText("leaves it alone");

  const { settings, resources } = await api.get();
  expect(resources.cpu.capacity).toBe(57);
  expect(settings).toMatchObject({
    memoryPercentage: 0.8,
    enforceCapacities: true,
    strategy: "pack",
    faultDomainRule: "quorumSafe",
    upgradeDomainRule: "adaptive",
    preventTransientOvercommit: true,
    allowRepairsDuringUpgrade: true,
    metrics: { memory: { buffer: 0.25, balancingThreshold: 3, activityThreshold: 1536 } },
  });

  await visit(page, api.id, "/nodes/n1");
  const steps = page.getByRole("region", { name: "How its capacity is derived" }).getByRole("list");
  await expect(steps.last().getByRole("listitem")).toHaveText([
    "Machine100 GiB",
    "80% for work80 GiB",
    "Before the buffer60 GiB",
  ]);
});

test("a node type's capacity is edited once for all its nodes", async ({ page, api }) => {
  const member = (name: string) => node(name, 2, { nodeType: "web" });
  await api.create(member("n1"), member("n2"), workload("big", "shop", 2, 6));
  await visit(page, api.id, "/settings");
  await expect(cell(row(page, "web"), "Nodes")).toHaveText("2");
  await save(await openForm(page, "Edit web"), "Save node type", { "CPU capacity": "8" });
  await expect(page.getByRole("status").filter({ hasText: "2 tasks started" })).toBeVisible();
  await expect(cell(row(page, "web"), "Manual capacity")).toHaveText("8 cores");
});

test("saving a node gives back no label of its type that it has shed", async ({ page, api }) => {
  await api.create(
    { type: "putNodeType", name: "web", labels: { ssd: "true", rack: "a" } },
    node("n1", 2, { nodeType: "web" }),
    { type: "labelNode", node: "n1", remove: ["ssd"] },
  );
  await visit(page, api.id, "/nodes/n1");
  await save(await openForm(page, "Edit"), "Save node", { "Fault domain": "east" });
  const [saved] = (await api.get("/nodes")).items;
  expect([saved.faultDomain, saved.labels]).toEqual(["east", { rack: "a" }]);
});
