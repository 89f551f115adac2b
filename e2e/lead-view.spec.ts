import { expect, type Page } from "@playwright/test";
import { expectAccessible } from "./testing/axe";
import {
  fill,
  node,
  openForm,
  press,
  rowNames,
  save,
  test,
  visit,
  workload,
} from "./testing/pages";
import { ADMIN_TOKEN, callAs, PASSWORD, startSignInServer } from "./testing/sign-in";

const banner = (page: Page) => page.getByRole("region", { name: "Viewing as a lead" });
const TEAMS = [node("n1"), workload("web", "eng", 1), workload("ledger", "finance", 1)];

test("an operator sees and does only what a lead would, in every tab, until going back", async ({
  page,
  context,
  api,
}) => {
  await api.create(...TEAMS);
  const other = await context.newPage();
  await visit(other, api.id, "/workloads");
  await visit(page, api.id, "/roles/eng");
  await page.getByRole("button", { name: "View as its lead" }).click();
  await expect(banner(page)).toContainText("as a lead of eng");
  await expect(page.getByRole("button", { name: "Ask for more" })).toBeVisible();
  await expectAccessible(page, '[aria-label="Viewing as a lead"]');
  await expect(banner(other)).toBeVisible();
  await expect(rowNames(other)).toHaveText(["web"]);

  const commands = [{ type: "setQuota", role: "eng", limit: { cpu: 9 } }];
  expect((await page.request.post(`${api.cluster}/changes`, { data: { commands } })).status()).toBe(
    403,
  );
  await save(await openForm(other, "Scale web"), "Scale", { Replicas: "2" });
  expect((await api.get("/audit")).items[0]).toMatchObject({ revision: 3, actor: "operator" });

  await page.goto("/clusters/demo", { waitUntil: "networkidle" });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Not found");
  await press(banner(page), "Back to my view");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Overview");
  await expect(rowNames(other)).toHaveCount(2);
});

test("the account menu and the search lead there too", async ({ page, api }) => {
  await api.create(...TEAMS);
  await visit(page, api.id);
  await page.getByRole("button", { name: "Account: operator" }).click();
  await page.getByRole("menuitem", { name: "View as a lead" }).click();
  const form = page.getByRole("dialog");
  await fill(form, { Role: "egn" });
  await press(form, "View as its lead");
  await expect(form).toContainText('There is no role "egn".');
  await expectAccessible(page, "[role=dialog]");
  await save(form, "View as its lead", { Role: "eng" });
  await expect(page.getByText("Live", { exact: true })).toBeVisible();

  const search = async (text: string) => {
    await page.getByRole("button", { name: "Search" }).click();
    await page.getByRole("combobox", { name: "Search" }).fill(text);
  };
  await search("ledger");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.keyboard.press("Escape");
  await press(banner(page), "Back to my view");
  await expect(banner(page)).toBeHidden();
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  await search("view as finance");
  await page.keyboard.press("Enter");
  await expect(banner(page)).toContainText("as a lead of finance");
});

test("with sign-in on, a write is the real person's, and the view ends with their grant", async ({
  playwright,
}) => {
  const server = await startSignInServer();
  const request = await playwright.request.newContext({ baseURL: `${server.url}/api/v1/` });
  try {
    const admin = callAs(server.url, ADMIN_TOKEN);
    const who = { name: "op", email: "op@example.com" };
    const holding = (grant: object) => ({ ...who, grants: [{ cluster: "demo", ...grant }] });
    const added = await admin("POST", "/api/v1/people", {
      ...holding({ level: "operator" }),
      password: PASSWORD,
    });
    await request.post("session", { data: { email: who.email, password: PASSWORD } });
    await request.put("session/view", { data: { cluster: "demo", role: "ci" } });
    const get = async (path: string) => (await request.get(`clusters/demo/${path}`)).json();
    const scale = { commands: [{ type: "scaleWorkload", workload: "jenkins-agent", replicas: 3 }] };
    expect((await get("search?q=kafka")).total).toBe(0);
    expect((await request.post("clusters/demo/changes", { data: scale })).status()).toBe(200);
    expect((await get("audit")).items[0].actor).toBe("op <op@example.com>");

    await admin(
      "PUT",
      `/api/v1/people/${JSON.parse(added.text).id}`,
      holding({ level: "viewer", role: "kafka" }),
    );
    expect((await get("search?q=jenkins")).total).toBe(0);
    expect((await request.post("clusters/demo/changes", { data: scale })).status()).toBe(403);
  } finally {
    await request.dispose();
    await server.stop();
  }
});
