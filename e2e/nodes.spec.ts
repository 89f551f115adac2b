import { expect } from "@playwright/test";
import {
  cell,
  fill,
  node,
  openForm,
  press,
  row,
  rowNames,
  save,
  test,
  visit,
  workload,
} from "./testing/pages";

test("a node is added by its machine size, edited, drained and removed", async ({ page, api }) => {
  await api.create(workload("web", "shop", 2, 4));
  await visit(page, api.id, "/nodes");
  await save(await openForm(page, "Add a node"), "Add node", {
    Name: "rack/1 #50%",
    "CPU machine size": "10",
    "Memory machine size": "10GiB",
    Labels: "zone=a",
  });
  await expect(page.getByRole("status")).toHaveText("Node added. 2 tasks started.");

  const twin = await openForm(page, "Add node");
  await fill(twin, { Name: "rack/1 #50%", "CPU capacity": "1" });
  await press(twin, "Add node");
  await expect(twin.getByRole("alert")).toHaveText('There is already a node "rack/1 #50%".');
  await press(twin, "Cancel");

  await page.getByRole("link", { name: "rack/1 #50%" }).click();
  await expect(page.getByRole("region", { name: "How its capacity is derived" })).toContainText(
    /10 cores\s*80% for work\s*8 cores/,
  );
  await save(await openForm(page, "Edit"), "Save node", { "CPU capacity": "6" });
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(
    "requests come to 8 of 6 cores",
  );
  await expect(page.getByText("zone=a")).toBeVisible();

  await save(await openForm(page, "Drain"), "Change state");
  await expect(page.getByText("No task runs here")).toBeVisible();
  await save(await openForm(page, "Remove"), "Remove node");
  await expect(page.getByText("This cluster has no nodes yet")).toBeVisible();
});

test("selected nodes are labelled, reserved on and drained, each as one batch", async ({
  page,
  api,
}) => {
  await api.create(
    node("n1"),
    node("n2", 8, { labels: { disk: "ssd" } }),
    node("n3"),
    workload("web", "shop", 3),
  );
  await visit(page, api.id, "/nodes");
  await page.getByLabel("Select n1").check();
  await page.getByLabel("Select n2").check();
  const selection = page.getByRole("group", { name: "Selected nodes" });
  const { revision } = await api.get();

  await save(await openForm(selection, "Label"), "Save labels", { "Labels to set": "rack=7" });
  await save(await openForm(selection, "Reserve"), "Reserve", {
    Role: "db",
    "CPU to reserve": "2",
  });
  await save(await openForm(selection, "Drain"), "Change state");

  await expect(page.getByRole("status")).toContainText("2 tasks moved.");
  await expect(cell(row(page, "n3"), "Tasks")).toHaveText("3");
  expect((await api.get()).revision).toBe(revision + 3);
  expect((await api.get("/nodes")).items).toMatchObject([
    { state: "drained", labels: { rack: "7" }, resources: { cpu: { reserved: 2 } } },
    { state: "drained", labels: { rack: "7", disk: "ssd" }, resources: { cpu: { reserved: 2 } } },
    { state: "active", resources: { cpu: { reserved: 0 } } },
  ]);
});

test("the table sorts, filters, pages and exports from its address", async ({ page, api }) => {
  const nodes = Array.from({ length: 60 }, (_, at) =>
    node(`n${at + 1}`, 10, { labels: { zone: at < 2 ? "east" : "west" } }),
  );
  await api.create(
    ...nodes,
    { type: "putWorkload", name: "burst", limits: { cpu: 14, memory: 1 }, node: "n57" },
    { type: "putWorkload", name: "wild", replicas: 3, node: "n57" },
  );
  await visit(page, api.id, "/nodes");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(rowNames(page).first()).toHaveText("n26");

  await page.getByRole("link", { name: "CPU limits" }).click();
  await expect(rowNames(page).first()).toHaveText("n57");
  await expect(cell(row(page, "n57"), "CPU")).toContainText("Limits 140% + 3 uncapped");

  await page.getByRole("searchbox").fill("zone=east");
  await expect(rowNames(page)).toHaveText(["n1", "n2"]);
  await visit(page, api.id, `/nodes${new URL(page.url()).search}`);
  await expect(rowNames(page)).toHaveText(["n1", "n2"]);
  const csv = await page.request.get(
    (await page.getByRole("link", { name: "Export CSV" }).getAttribute("href"))!,
  );
  expect(
    (await csv.text())
      .trim()
      .split("\r\n")
      .map((line) => line.split(",")[0]),
  ).toEqual(["name", "n1", "n2"]);

  await page
    .getByRole("img", { name: /Heat map of 2 nodes/ })
    .click({ position: { x: 55, y: 15 } });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("n2");
});
