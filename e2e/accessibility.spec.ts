import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { openForm, test, visit } from "./testing/pages";

const LISTS = [
  "",
  "/findings",
  "/nodes",
  "/roles",
  "/shares",
  "/reservations",
  "/workloads",
  "/rebalance",
  "/replay",
  "/import",
  "/settings",
  "/plan",
  "/activity",
  "/inbox",
  "/report",
  "/use",
];
const PAGES = [
  ...LISTS,
  "/roles/ci%2Fjenkins",
  "/nodes/broker-a1",
  "/nodes/general-b2",
  "/workloads/storefront?show=0",
  "/workloads/pretrain",
];
const FORMS = {
  "/nodes": "Add node",
  "/roles": "Set a quota",
  "/reservations": "New reservation",
  "/workloads/storefront": "Edit",
  "/settings": "Edit CPU",
};

async function violations(page: Page) {
  const results = await new AxeBuilder({ page }).analyze();
  return results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

for (const path of PAGES) {
  test(`${path || "/"} passes axe in light and dark, and fits a phone`, async ({ page }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await visit(page, "demo", path);
      expect.soft(await violations(page), colorScheme).toEqual([]);
    }
    await page.setViewportSize({ width: 390, height: 800 });
    await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
}

for (const [path, button] of Object.entries(FORMS)) {
  test(`the form "${button}" passes axe, and Escape closes it`, async ({ page }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await visit(page, "demo", path);
    await expect(await openForm(page, button)).toBeVisible();
    expect(await violations(page)).toEqual([]);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("button", { name: button, exact: true })).toBeFocused();
  });
}

test("every page of an empty cluster has something to say", async ({ page, api }) => {
  await api.create();
  for (const path of LISTS) {
    await visit(page, api.id, path);
    await expect(page.getByRole("main")).toContainText(
      /no nodes yet|No findings|No roles yet|Nothing is reserved|No workloads yet|Drop |No node types|No drafts yet|1 change so far|inbox is empty|were sampled|No samples/,
    );
  }
});

test("the choice of dark lasts across a reload", async ({ page }) => {
  await visit(page, "demo");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
