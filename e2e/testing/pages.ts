/** The pages as a person meets them: by role, label and column heading. */
import { expect, type Locator, type Page } from "@playwright/test";
import { test as base } from "./api";

export const node = (name: string, cpu = 8, extra = {}) => ({
  type: "putNode",
  name,
  capacity: { cpu, memory: "32GiB" },
  ...extra,
});

export const workload = (name: string, role: string, replicas: number, cpu = 1) => ({
  type: "putWorkload",
  name,
  role,
  replicas,
  requests: { cpu, memory: "1GiB" },
});

/** Waits until the page is following the cluster, by which time it also answers to clicks. */
export async function visit(page: Page, cluster: string, path = "") {
  await page.goto(`/clusters/${cluster}${path}`);
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
}

export function row(page: Page, name: string) {
  const heading = page
    .getByRole("rowheader")
    .filter({ has: page.getByText(name, { exact: true }) });
  return page.getByRole("row").filter({ has: heading });
}

export function cell(inRow: Locator, heading: string) {
  return inRow.locator(`td[data-label="${heading}"]`);
}

export function rowNames(page: Page) {
  return page.getByRole("rowheader").getByRole("link");
}

export async function openForm(scope: Page | Locator, button: string) {
  await scope.getByRole("button", { name: button, exact: true }).click();
  return ("page" in scope ? scope.page() : scope).getByRole("dialog");
}

export async function fill(form: Locator, fields: Record<string, string>) {
  for (const [label, text] of Object.entries(fields)) {
    await form.getByLabel(label, { exact: true }).fill(text);
  }
}

/** A form saves only what it has previewed, so this first waits for that. */
export async function press(form: Locator, button: string) {
  await expect(form.locator("[aria-label=Preview][aria-busy=true]")).toHaveCount(0);
  await form.getByRole("button", { name: button, exact: true }).click();
}

export async function save(form: Locator, button: string, fields: Record<string, string> = {}) {
  await fill(form, fields);
  await press(form, button);
  await expect(form).toBeHidden();
}

/** Any error in the browser fails the test, but for the refusals that the browser logs by itself. */
export const test = base.extend({
  page: async ({ page }, provide) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      const isProblem = ["error", "warning"].includes(message.type());
      if (isProblem && !/status of 4\d\d/.test(message.text())) errors.push(message.text());
    });
    await provide(page);
    expect(errors).toEqual([]);
  },
});
