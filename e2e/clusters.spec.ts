import { expect, type Page } from "@playwright/test";
import { fill, press, save, test, visit } from "./testing/pages";

async function fromMenu(page: Page, item: string) {
  await page.getByRole("button", { name: /^Cluster:/ }).click();
  await page.getByRole("menuitem", { name: item }).click();
  return page.getByRole("dialog");
}

test("a cluster is created, configured and deleted from the switcher", async ({ page, api }) => {
  await visit(page, "demo");
  await save(await fromMenu(page, "New cluster"), "Create cluster", {
    Id: api.id,
    Name: "Staging",
  });
  await expect(page.getByText("This cluster has no nodes yet")).toBeVisible();

  const deletion = await fromMenu(page, "Delete this cluster");
  await press(deletion, "Delete cluster");
  await expect(deletion.getByRole("alert")).toContainText("to go on");
  await fill(deletion, { [`Type ${api.id} to confirm`]: api.id });
  await press(deletion, "Delete cluster");
  await expect(page).not.toHaveURL(new RegExp(api.id));
  expect((await api.send("GET", api.cluster)).status).toBe(404);
});

test("the demo's first screen names its problems, and each leads to its cause", async ({
  page,
}) => {
  await visit(page, "demo");
  const findings = page.getByRole("region", { name: "Needs attention" });
  await expect(findings).toContainText("ci/jenkins is at 95% of its CPU limit: 38 of 40 cores");
  await findings.getByRole("link", { name: /general-b2 is overcommitted.*\(134%\)/ }).click();
  await expect(page.getByRole("group", { name: "CPU", exact: true })).toContainText("Limits 134%");
});

test("an address that names nothing is a 404", async ({ page }) => {
  for (const path of [
    "/clusters/absent",
    "/clusters/demo/nodes/absent",
    "/clusters/demo/workloads/absent",
  ]) {
    expect((await page.goto(path))?.status()).toBe(404);
    await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
  }
});
