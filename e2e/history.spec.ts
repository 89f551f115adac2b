import { expect } from "@playwright/test";
import { cell, node, openForm, press, row, save, test, visit, workload } from "./testing/pages";

test("a role's page says what is left, how many more fit, and what waits", async ({
  page,
  api,
}) => {
  const quota = { type: "setQuota", role: "shop", limit: { cpu: 11 } };
  await api.create(
    node("n1", 32),
    quota,
    workload("api", "shop/web", 3, 2),
    workload("big", "shop", 1, 8),
  );
  await api.change([{ type: "scaleWorkload", workload: "big", replicas: 0 }]);
  await api.change([{ type: "scaleWorkload", workload: "big", replicas: 1 }]);
  await visit(page, api.id, "/roles/shop");
  await expect(page.getByRole("main")).toContainText(
    "6 of 11 cores. CPU runs out first, with 5 cores left. 2 more replicas of api fit.",
  );
  await expect(cell(row(page, "big"), "More that fit")).toHaveText("0");
  await expect(page.getByRole("region", { name: "What waits, and why" })).toContainText(
    "the CPU limit of shop leaves 5 cores",
  );

  const rules = await openForm(page, "Rules for requests");
  await rules.getByLabel("Memory", { exact: true }).check();
  await save(rules, "Save rules");
  await expect(page.getByRole("main")).toContainText("Work of shop must request memory.");
  const refused = await api.change([
    { type: "putWorkload", name: "free", role: "shop/web", limits: { cpu: 9 } },
  ]);
  expect(refused.body.error).toMatchObject({ code: "request-rules", field: "requests.memory" });
  await visit(page, api.id, "/activity");
  await press(await openForm(page, "Undo revision 5"), "Undo");
  await expect.poll(async () => (await api.all("/roles"))[0].rules).toBeUndefined();
});

test("the demo's week is drawn, labelled as simulated, and reported", async ({ page, api }) => {
  await visit(page, "demo", "/roles/ci%2Fjenkins");
  const trend = page.getByRole("region", { name: "Trend" });
  await expect(trend).toContainText(/cores on average, 38 cores at the peak.*simulated/);
  await expect(trend.locator(".recharts-area").first()).toBeVisible();

  const { body } = await api.send("GET", "/api/v1/clusters/demo/report");
  const { started } = body.roles.find(({ role }: { role: string }) => role === "ci/jenkins");
  await visit(page, "demo", "/report");
  await expect(cell(row(page, "jenkins"), "Tasks started")).toHaveText(String(started));
  const csv = await page.request.get(
    (await page.getByRole("link", { name: /CSV/ }).getAttribute("href"))!,
  );
  expect(await csv.text()).toMatch(/^\W*role,cpu requested \(core-hours\)[^]*\nci\/jenkins,/);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation", { name: "Cluster" })).toBeHidden();
  expect(
    (await api.send("GET", "/api/v1/clusters/demo/history?role=ci&limit=1000")).body.items.length,
  ).toBeGreaterThan(160);
});
