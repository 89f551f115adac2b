import { expect, type Page } from "@playwright/test";
import { expectAccessible } from "./testing/axe";
import { node, save, test, visit, workload } from "./testing/pages";

const field = (page: Page) => page.getByRole("combobox", { name: "Search" });
const chosen = (page: Page) => page.getByRole("dialog").getByRole("option", { selected: true });

test("the keyboard reaches a record, and the focus goes back where it was", async ({ page }) => {
  await visit(page, "demo", "/nodes");
  const filter = page.getByRole("searchbox");
  await filter.press("Control+k");
  await expect(field(page)).toBeFocused();
  await expectAccessible(page, "[role=dialog]");
  await page.keyboard.type("general-b");
  await expect(chosen(page)).toContainText("general-b1");
  await page.keyboard.press("ArrowDown");
  await expect(chosen(page)).toContainText("general-b2");
  const id = await chosen(page).getAttribute("id");
  await expect(field(page)).toHaveAttribute("aria-activedescendant", id!);
  await page.keyboard.press("Escape");
  await expect(filter).toBeFocused();
  await page.keyboard.type("/");
  await expect(filter).toHaveValue("/");
  await expect(page).toHaveURL(/q=%2F/);

  await filter.blur();
  await page.keyboard.press("/");
  await field(page).fill("ci/jenkins");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("ci/jenkins");
});

test("a verb and a name open that record's form, filled in", async ({ page, api }) => {
  const quota = { type: "setQuota", role: "eng", guarantee: { cpu: 2 }, limit: { cpu: 4 } };
  await api.create(node("n1"), quota, workload("web", "eng", 1));
  expect((await api.get("/search?q=e")).items[0]).toMatchObject({ name: "eng", match: "prefix" });
  await visit(page, api.id);
  const link = page.getByRole("navigation").getByRole("link", { name: "Shares" });
  await link.press("/");
  await field(page).fill("quota eng");
  await page.keyboard.press("Enter");
  const form = page.getByRole("dialog", { name: "Quota of eng" });
  await form.getByLabel("CPU limit", { exact: true }).press("Control+k");
  await save(form, "Save quota", { "CPU limit": "6" });
  await expect(link).toBeFocused();
  expect((await api.get("/roles")).items[0]).toMatchObject({
    guarantee: { cpu: 2 },
    limit: { cpu: 6 },
  });
});

test("on a phone a button opens it, and it says when nothing matches", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await visit(page, "demo");
  await page.getByRole("button", { name: "Search" }).click();
  await field(page).fill("<no such thing>");
  await expect(page.getByText("Nothing matches “<no such thing>”.")).toBeVisible();
  await expectAccessible(page, "[role=dialog]");
  await field(page).fill("kafka-b");
  await page.getByRole("option", { name: /^kafka-broker/ }).click();
  await expect(page).toHaveURL(/workloads\/kafka-broker$/);
});
