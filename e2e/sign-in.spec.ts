import { expect, type Page } from "@playwright/test";
import { freeLoopbackPort } from "@/scripts/support/ports.js";
import { expectAccessible } from "./testing/axe";
import { fill, openForm, press, row, save, test, visit } from "./testing/pages";
import { startProvider } from "./testing/provider";
import type { TestServer } from "./testing/server";
import { ADMIN_TOKEN, callAs, PASSWORD, startSignInServer } from "./testing/sign-in";

let server: TestServer;
let provider: Awaited<ReturnType<typeof startProvider>>;

test.beforeAll(async () => {
  const port = await freeLoopbackPort();
  provider = await startProvider(`http://127.0.0.1:${port}`);
  server = await startSignInServer({ PORT: String(port), ...provider.env });
});
test.afterAll(async () => {
  provider.stop();
  await server.stop();
});
test.use({ baseURL: ({ locale: _locale }, provide) => provide(server?.url) });

const JENKINS = [{ cluster: "demo", role: "ci/jenkins", level: "lead" }];

async function admin(method: string, path: string, body?: object) {
  const { status, text } = await callAs(server.url, ADMIN_TOKEN)(method, `/api/v1${path}`, body);
  expect(status, text).toBeLessThan(300);
  return JSON.parse(text);
}

async function signIn(page: Page, email: string) {
  await fill(page.getByRole("main"), { "Email address": email, Password: PASSWORD });
  await press(page.getByRole("main"), "Sign in");
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
}

async function arrive(page: Page, email: string, grants: object[]) {
  const person = await admin("POST", "/people", {
    name: email.split("@")[0],
    email,
    password: PASSWORD,
    grants,
  });
  await page.goto("/", { waitUntil: "networkidle" });
  await signIn(page, email);
  return person;
}

test("the first administrator comes in by the token, and adds a lead who signs in by password", async ({
  page,
}) => {
  await page.goto("/settings", { waitUntil: "networkidle" });
  await expectAccessible(page);
  const main = page.getByRole("main");
  await fill(main, {
    "Admin token": "wrong",
    Name: "Admin",
    "Email address": "admin@example.com",
    Password: PASSWORD,
  });
  await press(main, "Add and sign in");
  await expect(main.getByRole("alert")).toContainText("not the server's admin token");
  await fill(main, { "Admin token": ADMIN_TOKEN });
  await press(main, "Add and sign in");
  await expect(row(page, "Admin")).toContainText("Administrator");
  await page.waitForLoadState("networkidle");

  const form = await openForm(page, "Add a person");
  await press(form, "Add a grant");
  await expectAccessible(page);
  await save(form, "Save person", {
    Name: "<script>alert(1)</script>",
    "Email address": "ci@example.com",
    Password: PASSWORD,
    Role: "ci/jenkins",
  });
  await expect(row(page, "<script>alert(1)</script>")).toContainText("lead of ci/jenkins in demo");

  await fill(await openForm(page, "New token"), { Name: "prometheus" });
  await press(page.getByRole("dialog"), "Create token");
  await expect(page.getByLabel("Token", { exact: true })).toHaveValue(/^apt_/);
  await press(page.getByRole("dialog"), "Done");
  await expectAccessible(page);
  await save(await openForm(page, "Revoke prometheus"), "Revoke");
  await expect(row(page, "prometheus")).toBeHidden();

  await page.getByRole("button", { name: "Account: Admin" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await page.waitForLoadState("networkidle");
  await signIn(page, "ci@example.com");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("ci/jenkins");
  await expect(main).toContainText("38 of 40 cores. CPU runs out first");
  await expect(page.getByRole("button", { name: "Edit quota" })).toBeHidden();
  await expect(page.getByRole("link", { name: "Import" })).toBeHidden();
});

test("the provider lets in a member of a group with grants, and nobody else", async ({ page }) => {
  const enter = async (groups: string[], isVerified = true) => {
    await page.context().clearCookies();
    Object.assign(provider.account, {
      email: "member@example.com",
      email_verified: isVerified,
      groups,
    });
    await page.goto("/clusters/demo/workloads");
    await page.getByRole("link", { name: "Continue with single sign-on" }).click();
  };
  await admin("PUT", "/groups/%2Fbuild", { grants: JENKINS });
  await enter(["other"]);
  await expect(page.getByRole("main").getByRole("alert")).toContainText(
    "neither you nor any of your groups",
  );
  await enter(["/build"], false);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("verified your address");
  await enter(["other", "/build"]);
  await expect(row(page, "jenkins-agent")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("storefront");
  await enter([]);
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
});

test("a lead's request, from asking to lapsing", async ({ page, browser }) => {
  await arrive(page, "lead@example.com", JENKINS);
  const operator = await (await browser.newContext({ baseURL: server.url })).newPage();
  await arrive(operator, "operator@example.com", [{ cluster: "demo", level: "operator" }]);

  await visit(page, "demo", "/workloads/jenkins-agent");
  const asking = await openForm(page, "Ask for it");
  await expect(asking.getByLabel("CPU new limit")).toHaveValue("42");
  await save(asking, "Send request", {
    "CPU new limit": "60",
    Reason: "=1+1 more builds",
    Expires: "2099-01-01T00:00",
  });

  await operator.getByRole("link", { name: "Inbox 1" }).click();
  const request = operator.getByRole("listitem", { name: "Request for ci/jenkins" });
  await expect(request).toContainText(
    /a CPU limit of 60 cores.*=1\+1 more builds.*5 tasks were waiting/,
  );
  await expectAccessible(operator);
  const review = await openForm(request, "Review");
  await fill(review, { "CPU new limit": "46" });
  await expect(review.getByRole("region", { name: "Preview" })).toContainText("2 tasks start");
  // The field has no seconds, so the end is brought near on its way to the server.
  await operator.route("**/answer", (route) =>
    route.continue({
      postData: {
        ...route.request().postDataJSON(),
        digest: undefined,
        expiresAt: new Date(Date.now() + 12_000).toISOString(),
      },
    }),
  );
  await visit(page, "demo", "/inbox");
  await save(review, "Approve", { "Note to the lead": "For now" });

  const main = page.getByRole("main");
  await expect(main).toContainText(
    /The quota of ci\/jenkins lapses.*It holds 6 cores more than that/,
  );
  await expect(main).toContainText(/Granted: a CPU limit of 46 cores.*For now/);
  await press(main, "Dismiss");
  await expect(main).toContainText("The inbox is empty", { timeout: 30_000 });
  await page.getByRole("link", { name: "ci/jenkins", exact: true }).click();
  await expect(main).toContainText("46 of 40 cores");
  await operator.context().close();
});

test("a revoked grant ends an open event stream, and the page with it", async ({ page }) => {
  const { id, name, email } = await arrive(page, "leaver@example.com", JENKINS);
  await page.exposeFunction("revoke", () =>
    admin("PUT", `/people/${id}`, { name, email, grants: [] }),
  );
  const heard = await page.evaluate(async () => {
    const stream = await fetch("/api/v1/clusters/demo/events");
    await (window as unknown as { revoke(): Promise<void> }).revoke();
    return stream.text();
  });
  expect(heard).toMatch(/^data: \{"revision":\d+\}/);
  await expect(page.getByRole("heading", { name: "Not found" })).toBeVisible();
});
