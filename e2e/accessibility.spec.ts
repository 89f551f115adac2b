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
];
const PAGES = [
  ...LISTS,
  "/nodes/broker-a1",
  "/nodes/general-b2",
  "/workloads/storefront?show=0",
  "/workloads/pretrain",
];

async function violations(page: Page) {
  const results = await new AxeBuilder({ page }).analyze();
  return results.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`every page passes axe when ${colorScheme}`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    for (const path of PAGES) {
      await visit(page, "demo", path);
      expect.soft(await violations(page), path).toEqual([]);
    }
  });
}

test("the forms pass axe, and Escape closes them", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const forms = {
    "/nodes": "Add node",
    "/roles": "Set a quota",
    "/reservations": "New reservation",
    "/workloads/storefront": "Edit",
    "/settings": "Edit CPU",
  };
  for (const [path, button] of Object.entries(forms)) {
    await visit(page, "demo", path);
    await expect(await openForm(page, button)).toBeVisible();
    expect.soft(await violations(page), path).toEqual([]);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("button", { name: button, exact: true })).toBeFocused();
  }
});

test("no page is wider than a phone", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  for (const path of PAGES) {
    await visit(page, "demo", path);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), path).toBe(390);
  }
});

test("every page of an empty cluster has something to say", async ({ page, api }) => {
  await api.create();
  for (const path of LISTS) {
    await visit(page, api.id, path);
    await expect(page.getByRole("main")).toContainText(
      /no nodes yet|No findings|No roles yet|Nothing is reserved|No workloads yet|Drop |No node types/,
    );
  }
});

test("the choice of dark lasts across a reload", async ({ page }) => {
  await visit(page, "demo");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
