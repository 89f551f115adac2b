import { readdirSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { inProject } from "@/scripts/support/project.js";
import { expectAccessible } from "./testing/axe";
import { node, row, test, visit, workload } from "./testing/pages";
import { ADMIN_TOKEN, callAs, PASSWORD, startSignInServer } from "./testing/sign-in";

test.describe.configure({ mode: "parallel" });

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
const RECORDS = [
  "/roles/ci%2Fjenkins",
  "/nodes/broker-a1",
  "/nodes/general-b2",
  "/workloads/storefront?show=0",
  "/workloads/pretrain",
];
const DRAFT = "/plan/[name]";
const SERVER_PAGES = ["/sign-in", "/", "/settings"];

/** A chart is an image to a screen reader, so its figures must be text in its card, or in a table. */
function chartsWithoutFigures(page: Page) {
  return page.locator("svg:not(.lucide, [aria-hidden]), canvas").evaluateAll((charts) =>
    charts.flatMap((chart) => {
      const label = chart.closest("[role=img]")?.getAttribute("aria-label");
      const card = chart.closest("figure, section")?.cloneNode(true) as Element | undefined;
      card?.querySelectorAll("[role=img]").forEach((image) => image.remove());
      const hasFigures = label?.includes("table")
        ? document.querySelector("table")
        : label && /\d/.test(card?.textContent ?? "");
      return hasFigures ? [] : [label ?? chart.outerHTML.slice(0, 100)];
    }),
  );
}

async function checkPage(page: Page) {
  await expect(page.getByRole("heading", { level: 1 })).not.toHaveText("Not found");
  await expectAccessible(page);
  expect(await chartsWithoutFigures(page)).toEqual([]);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
}

test("no page is left out of these tests", () => {
  const pages = readdirSync(inProject("app"), { recursive: true, encoding: "utf8" })
    .map((file) => `/${file.replaceAll("\\", "/")}`)
    .filter((file) => file.endsWith("/page.tsx"))
    .map((file) => file.slice(0, -"/page.tsx".length) || "/");
  const inCluster = [...LISTS, ...RECORDS.map((path) => path.replace(/[^/]+$/, "[name]")), DRAFT];
  expect(new Set(pages)).toEqual(
    new Set([...SERVER_PAGES, ...inCluster.map((path) => `/clusters/[cluster]${path}`)]),
  );
});

for (const path of [...LISTS, ...RECORDS]) {
  test(`the demo's ${path || "/"} is accessible, and fits a phone`, async ({ page }) => {
    await visit(page, "demo", path);
    await checkPage(page);
  });
}

test("a draft's page is accessible, and fits a phone", async ({ page, api }) => {
  await api.send("POST", "/api/v1/clusters/demo/copy", { data: { id: api.id } });
  const steps = [{ kind: "lose", by: "FaultDomain", value: "zone-a" }];
  const { body } = await api.send("POST", `${api.cluster}/drafts`, { data: { name: "a", steps } });
  await visit(page, api.id, DRAFT.replace("[name]", body.id));
  await checkPage(page);
});

test("the server's own pages are accessible, and fit a phone", async ({ page }) => {
  const server = await startSignInServer();
  try {
    const call = callAs(server.url, ADMIN_TOKEN);
    const person = { email: "admin@example.com", password: PASSWORD };
    await call("POST", "/api/v1/people", { ...person, name: "Admin", admin: true });
    await call("POST", "/api/v1/clusters", { id: "second" });
    for (const path of SERVER_PAGES) {
      await page.setViewportSize({ width: 1440, height: 900 });
      await page.goto(server.url + path);
      await expect(page).toHaveURL(server.url + path);
      await checkPage(page);
      if (path === "/sign-in")
        await page.request.post(`${server.url}/api/v1/session`, {
          data: person,
          headers: { origin: server.url },
        });
    }
  } finally {
    await server.stop();
  }
});

test("the focus goes to the new page after a link, and stays put after a sort", async ({
  page,
  api,
}) => {
  await api.create(node("n1"), workload("web", "shop", 1));
  await visit(page, api.id);
  const main = page.getByRole("main");
  await page.getByRole("navigation").getByRole("link", { name: "Workloads" }).press("Enter");
  await expect(page).toHaveTitle(/^Workloads/);
  await expect(main).toBeFocused();

  const sort = page.getByRole("columnheader", { name: "Role" }).getByRole("link");
  await sort.press("Enter");
  await expect(page).toHaveURL(/sort=/);
  await expect(sort).toBeFocused();

  await row(page, "web").getByRole("link", { name: "web", exact: true }).press("Enter");
  await expect(page).toHaveTitle(/^web/);
  await expect(main).toBeFocused();
});

test("every page of an empty cluster has something to say", async ({ page, api }) => {
  await api.create();
  for (const path of LISTS) {
    await visit(page, api.id, path);
    await expect(page.getByRole("main")).toContainText(
      /no nodes yet|No findings|No roles yet|Nothing is reserved|No workloads yet|Drop |No node types|No drafts yet|Every change to the cluster|inbox is empty|Samples cover|No samples/,
    );
  }
});

test("the choice of dark lasts across a reload", async ({ page }) => {
  await visit(page, "demo");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
