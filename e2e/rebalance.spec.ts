import { readFile } from "node:fs/promises";
import { expect, type Page } from "@playwright/test";
import { expectAccessible } from "./testing/axe";
import { cell, node, test, visit, workload } from "./testing/pages";

const NODES = ["n1", "n2", "n3", "n4"].map((name) => node(name));
const piled = (name: string, replicas: number, cpu = 1) => ({
  ...workload(name, "shop", replicas, cpu),
  node: "n1",
});
const count = (page: Page, name: string) => page.getByRole("group", { name });
const steps = (page: Page) => page.getByRole("table", { name: "Moves" }).locator("tbody tr");

test("shows before beside after and the moves, then applies them", async ({ page, api }) => {
  await api.create(...NODES, piled("web", 12));
  await visit(page, api.id, "/rebalance");
  const main = page.getByRole("main");
  await expect(main).toContainText(
    "9 moves would mend 1 overfull node, and even out CPU, taking the highest load from 150% to 38%.",
  );
  await expect(count(page, "Nodes in use")).toContainText("1 to 4");
  await expect(count(page, "Overfull nodes")).toContainText("1 to 0");
  const cpu = page.getByRole("region", { name: "CPU on 4 nodes" });
  await expect(cpu.getByRole("group", { name: "Before" })).toContainText("150%12 cores");
  await expect(cpu.getByRole("group", { name: "After" })).toContainText("38%3 cores");
  await expect(steps(page)).toHaveCount(9);
  await expect(cell(steps(page).first(), "Why")).toHaveText("Its node is overfull");
  await expectAccessible(page);

  await page.getByLabel("Reason").fill("Before the sale");
  await page.getByRole("button", { name: "Apply 9 moves" }).click();
  await expect(main).toContainText("Nothing would move. No threshold is crossed.");
  const audit = await page.request.get(`/api/v1/clusters/${api.id}/audit`);
  expect((await audit.json()).items[0]).toMatchObject({
    summary: "Balanced the cluster",
    reason: "Before the sale",
    tasks: { moved: 9 },
  });
});

test("keeps its choices in the address, and says what is wrong with one", async ({ page, api }) => {
  await api.create(...NODES, workload("web", "shop", 4));
  await visit(page, api.id, "/rebalance");
  await page.getByRole("radio", { name: /Defragment/ }).check();
  await expect(count(page, "Nodes in use")).toContainText("4 to 1");
  await page.getByRole("checkbox", { name: "CPU" }).check();
  await page.getByLabel("Most moves").fill("2");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/goal=defragment&resources=cpu&maxMoves=2$/);
  await page.reload();
  await expect(page.getByRole("main")).toContainText("2 moves would empty 2 nodes");

  await page.getByLabel("Most moves").fill("many");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("whole number");
});

test("pages through the moves, and exports them all as text", async ({ page, api }) => {
  await api.create(...NODES, { ...piled("=sum", 80, 0.1), requests: { cpu: 0.1 } });
  await visit(page, api.id, "/rebalance");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(cell(steps(page).first(), "Step")).toHaveText("51");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Export CSV" }).click();
  const lines = (await readFile(await (await download).path(), "utf8")).trim().split("\r\n");
  expect(lines).toHaveLength(61);
  expect(lines[1]).toMatch(/^1,"'=sum",\d+,n1,n2,balance$/);
});

test("plans again only when asked, and never applies a stale plan", async ({ page, api }) => {
  await api.create(...NODES, piled("web", 4));
  let plans = 0;
  page.on("request", (request) => void (plans += Number(request.url().includes("dryRun"))));
  await visit(page, api.id, "/rebalance");
  await expect(steps(page)).toHaveCount(3);

  const commands = [{ type: "setNodeState", node: "n4", state: "cordoned" }];
  await page.request.post(`/api/v1/clusters/${api.id}/changes`, { data: { commands } });
  await expect(page.getByText("The cluster has changed since this plan was made.")).toBeVisible();
  expect(plans).toBe(1);

  await page.getByRole("button", { name: "Apply 3 moves" }).click();
  await expect(page.getByText("Nothing was moved")).toBeVisible();
  await expect(steps(page)).toHaveCount(2);
  await expect(count(page, "Nodes in use")).toContainText("1 to 3");
});
