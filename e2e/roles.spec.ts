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

test("raising a quota starts the work that waited for it", async ({ page, api }) => {
  await api.create(
    node("n1", 16),
    { type: "setQuota", role: "ci", limit: { cpu: 4 } },
    workload("build", "ci", 10),
  );
  await visit(page, api.id, "/roles");
  await expect(cell(row(page, "ci"), "CPU")).toContainText("4 of 4 cores");

  const form = await openForm(page, "Edit quota of ci");
  await expect(
    form.getByText("Consumes 4 cores, waits for 6 cores; the cluster has 16 cores."),
  ).toBeVisible();
  await save(form, "Save quota", {
    "CPU guarantee": "2500m",
    "CPU limit": "7",
    "Memory limit": "16GiB",
    Reason: "Release week",
  });

  await expect(page.getByRole("status")).toHaveText("Quota saved. 3 tasks started.");
  await expect(cell(row(page, "ci"), "CPU")).toContainText("7 of 7 cores");
  await expect(cell(row(page, "ci"), "CPU")).toContainText("2.5 cores guaranteed");
  await expect(cell(row(page, "ci"), "Memory")).toContainText("7 of 16 GiB");
  await expect(page.getByRole("button", { name: "Edit quota of ci" })).toBeFocused();
  expect((await api.get("/audit")).items[0].reason).toBe("Release week");
});

test("a refused quota keeps what was typed, and can be forced", async ({ page, api }) => {
  await api.create(node("n1"));
  await visit(page, api.id, "/roles");
  const form = await openForm(page, "Set a quota");
  await fill(form, { Role: "eng/ci", "CPU guarantee": "12", "Memory limit": "4G" });

  await press(form, "Save quota");
  await expect(form.getByLabel("Memory limit")).toHaveAccessibleDescription(/ambiguous.*write GiB/);
  await fill(form, { "Memory limit": "4GiB" });
  await press(form, "Save quota");
  const guarantee = form.getByLabel("CPU guarantee");
  await expect(guarantee).toHaveAccessibleDescription(
    /add up to 12 cores, more than the cluster's capacity of 8 cores/,
  );
  await expect(guarantee).toBeFocused();
  await expect(guarantee).toHaveValue("12");
  await expect(form.getByLabel("Role")).toHaveValue("eng/ci");
  await expect(form.getByLabel("Memory limit")).toHaveValue("4GiB");
  expect((await api.get("/roles")).items).toEqual([]);

  await form.getByLabel("Force it").check();
  await save(form, "Save quota");
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(
    page.getByRole("link", { name: /The nodes cannot back the guarantees/ }),
  ).toBeVisible();
});

test("a weight redraws the shares as it is typed, and is stored only when saved", async ({
  page,
  api,
}) => {
  await api.create(node("n1", 12), workload("a", "low", 20), workload("b", "high", 20));
  await visit(page, api.id, "/shares");
  const due = (role: string) => cell(row(page, role), "Due at today's demand");
  const chart = page.getByRole("img", { name: /Shares in cores/ });
  await expect(due("high")).toHaveText("6 cores");

  await page.getByLabel("Weight of high").fill("3");
  await expect(due("high")).toHaveText("6 → 9 cores");
  await expect(due("low")).toHaveText("6 → 3 cores");
  await expect(chart).toContainText("weight 3");
  expect((await api.get("/roles")).items[0]).toMatchObject({ path: "high", weight: 1 });

  await page.getByLabel("Weight of low").fill("0");
  await expect(page.getByText("The weight of low must be a number above 0.")).toBeVisible();
  // A live update leaves a weight alone, even while it reads as the saved one.
  await page.getByLabel("Weight of low").fill("1.");
  await api.change([{ type: "setWeight", role: "later", weight: 2 }]);
  await expect(row(page, "later")).toBeVisible();
  await expect(page.getByLabel("Weight of low")).toHaveValue("1.");
  await api.change([{ type: "setWeight", role: "later", weight: null }]);
  await page.getByLabel("Weight of low").fill("1");
  await save(await openForm(page, "Preview and save"), "Save weights");
  await expect(page.getByRole("group", { name: "Weights not saved" })).toBeHidden();
  await expect(due("high")).toHaveText("9 cores");
  await expect(cell(row(page, "high"), "Holding now")).toHaveText("6 cores");
  expect((await api.get("/roles")).items[0]).toMatchObject({ path: "high", weight: 3 });

  await visit(page, api.id, "/roles");
  await save(await openForm(page, "Weight of high: 3"), "Save weight", { Weight: "" });
  await expect(cell(row(page, "high"), "Weight")).toHaveText("1");
});

test("a temporary quota that is cut short gives way to the lasting one", async ({ page, api }) => {
  const quota = (cpu: number, expiresAt?: string) => ({
    type: "setQuota",
    role: "ci",
    limit: { cpu },
    expiresAt,
  });
  await api.create(node("n1"), quota(4), quota(6, "2090-06-01T12:00:00Z"));
  await visit(page, api.id, "/roles");
  await save(await openForm(page, "Edit quota of ci"), "Save quota", {
    Expires: "2080-06-01T12:00",
  });
  expect((await api.get("/audit")).items[0].edits[0].after.quotas).toMatchObject([
    { limit: { cpu: 4 } },
    { limit: { cpu: 6 }, expiresAt: expect.stringMatching(/^2080/) },
  ]);
});

test("a role that is held by its parent's limit says so, and blames no weight", async ({
  page,
  api,
}) => {
  await api.create(
    node("n1", 20),
    { type: "setQuota", role: "eng", limit: { cpu: 4 } },
    workload("build", "eng/ci", 10),
  );
  await visit(page, api.id, "/roles?role=eng/ci");
  await expect(page.getByText("eng is at 4 of 4 cores: its CPU has run out.")).toBeVisible();
  await visit(page, api.id, "/shares");
  await expect(page.getByText(/^Nobody is competing for CPU today/)).toBeVisible();
});
