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

test("a workload is added with containers, scaled, trimmed and removed", async ({ page, api }) => {
  await api.create(node("n1", 4));
  await visit(page, api.id, "/workloads");

  const form = await openForm(page, "Add workload");
  await fill(form, {
    Name: "<b>shop</b>/api",
    Role: "shop",
    Replicas: "2",
    "CPU request": "1",
    "CPU limit": "500m",
  });
  await form.getByText("Containers", { exact: true }).click();
  for (const [at, name, shares] of [
    [1, "app", "512"],
    [2, "proxy", "256"],
  ] as const) {
    await press(form, "Add a container");
    await fill(form.getByRole("group", { name: `Container ${at}` }), {
      Name: name,
      "CPU shares": shares,
      [`Container ${at} Memory request`]: "1GiB",
    });
  }
  await press(form, "Add workload");
  await expect(form.getByRole("alert")).toContainText("0.5 cores, is below its request of 1 core");
  await save(form, "Add workload", { "CPU limit": "1" });

  await save(await openForm(page, "Scale <b>shop</b>/api"), "Scale", { Replicas: "6" });
  await expect(cell(row(page, "<b>shop</b>/api"), "Waiting")).toHaveText("2");

  await page.getByRole("link", { name: "<b>shop</b>/api" }).click();
  const sizes = page.getByRole("table", { name: "Requests against limits" });
  await expect(sizes.getByRole("row", { name: /^app/ })).toContainText("limit 0.667 cores");
  await expect(sizes.getByRole("row", { name: /^proxy/ })).toContainText("limit 0.333 cores");

  const { items: before } = await api.get("/workloads");
  await save(await openForm(page, "Edit"), "Save workload");
  expect((await api.get("/workloads")).items).toEqual(before);

  await save(await openForm(page, "Finish task 0"), "Finish task");
  await expect(page.getByRole("status")).toHaveText(
    "Task finished. 1 task started and 1 task stopped.",
  );
  await save(await openForm(page, "Remove"), "Remove workload");
  await expect(page.getByText("No workloads yet")).toBeVisible();
});

test("an edit does not undo, unasked, one made while its form was open", async ({ page, api }) => {
  await api.create(node("n1"), node("n2"), workload("web", "shop", 3));
  await visit(page, api.id, "/workloads/web");
  const looked = page.waitForResponse(/workloads\?workload=web/);
  const form = await openForm(page, "Edit");
  await looked;
  await api.change([{ type: "scaleWorkload", workload: "web", replicas: 7 }]);

  await form.getByLabel("One on every node").check();
  await press(form, "Save workload");
  await expect(form.getByRole("alert")).toContainText("changed since you opened the form");
  expect((await api.get("/workloads")).items).toMatchObject([{ replicas: 7 }]);
  await save(form, "Save workload");
  expect((await api.get("/workloads")).items).toMatchObject([
    { replicas: "everyNode", running: 2 },
  ]);
});
