import { expect } from "@playwright/test";
import {
  cell,
  fill,
  node,
  openForm,
  row,
  rowNames,
  save,
  test,
  visit,
  workload,
} from "./testing/pages";

test("a second tab updates by itself, and keeps its half-filled form", async ({
  page,
  context,
  api,
}) => {
  await api.create(node("n1"), workload("web", "shop", 1));
  const second = await context.newPage();
  await visit(second, api.id, "/roles");
  const form = await openForm(second, "Set quota of shop");
  await fill(form, { "CPU limit": "half typed" });

  await visit(page, api.id, "/workloads");
  await save(await openForm(page, "Scale web"), "Scale", { Replicas: "5" });

  await expect(second.getByText("5 running")).toBeVisible();
  await expect(form.getByLabel("CPU limit")).toHaveValue("half typed");
});

test("rows keep their order while the pointer is over them", async ({ page, api }) => {
  await api.create(node("n1"), workload("first", "shop", 2), workload("second", "shop", 1));
  await visit(page, api.id, "/workloads?sort=-running");
  const names = page.getByRole("table").getByRole("rowheader");
  await row(page, "first").hover();

  await api.change([workload("second", "shop", 5)]);
  await expect(cell(row(page, "second"), "Running")).toHaveText("5");
  await expect(names).toHaveText(["first", "second"]);

  await page.getByRole("heading", { level: 1 }).hover();
  await expect(rowNames(page)).toHaveText(["second", "first"]);
});

test("a page whose cluster is deleted says so", async ({ page, api }) => {
  await api.create(node("n1"));
  await visit(page, api.id, "/nodes");
  await api.send("DELETE", api.cluster);
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
});
