import { expect } from "@playwright/test";
import { TOUR } from "@/components/demo/tour-steps";
import { expectAccessible } from "./testing/axe";
import { openForm, save, test, visit } from "./testing/pages";
import { startServer, type TestServer } from "./testing/server";

let server: TestServer;

test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());
test.use({ baseURL: ({ locale: _locale }, provide) => provide(server?.url) });

test("the tour leads to each place by keyboard, and outlasts a detour and a reload", async ({
  page,
}) => {
  await visit(page, "demo");
  await page.getByRole("button", { name: "Take the tour" }).press("Enter");
  const [tour, ringed] = [page.getByRole("group", { name: "Tour" }), page.locator("[data-toured]")];
  for (const [at, { title, text, segments }] of TOUR.entries()) {
    if (at > 0) await page.keyboard.press(at % 2 ? "Enter" : "ArrowRight");
    await expect(tour.getByRole("heading")).toHaveText(title);
    await page.waitForURL(({ pathname }) =>
      decodeURIComponent(pathname).endsWith(segments.join("/")),
    );
    await expect(ringed, title).toBeInViewport();
    expect(title + text).not.toMatch(/\d/);
  }
  await page.getByRole("navigation").getByRole("link", { name: "Inbox" }).click();
  await expect(ringed).toHaveCount(0);
  await visit(page, "demo", "/inbox");
  await expectAccessible(page, "[aria-label=Demo]");
  await tour.getByRole("button", { name: "Show me" }).click();
  await expect(ringed).toContainText("analytics/low");
  await page.keyboard.press("Escape");
  await expect(tour).toBeHidden();
  await expect(page.getByRole("button", { name: "Take the tour" })).toBeFocused();
});

test("while it plays a new weight moves the shares, and a reset puts all back", async ({
  page,
}) => {
  await visit(page, "demo", "/roles/analytics%2Flow");
  const [bar, running] = [
    page.getByRole("region", { name: "Demo" }),
    page.locator('td[data-label="Running"]'),
  ];
  await expect(running).toHaveText("12");
  await bar.getByRole("button", { name: "Play" }).click();
  await expect(bar).toContainText("Simulated work is coming and going");
  await save(await openForm(page, "Weight: 1"), "Save weight", { Weight: "7" });
  await expect.poll(async () => Number(await running.textContent())).toBeGreaterThan(24);

  const form = await openForm(bar, "Reset");
  await expect(form).toContainText("What is lost");
  await expectAccessible(page, "[role=dialog]");
  await save(form, "Reset the demo");
  await expect(running).toHaveText("12");
  await expect(page.getByRole("button", { name: "Weight: 1" })).toBeVisible();
  await expect(bar.getByRole("button", { name: "Play" })).toBeVisible();
});

test("another cluster has none of the controls", async ({ page, api }) => {
  await api.create();
  await visit(page, api.id);
  await expect(page.getByRole("region", { name: "Demo" })).toHaveCount(0);
  const { status, body } = await api.send("POST", `${api.cluster}/demo/reset`);
  expect([status, body.error.code]).toEqual([409, "not-demo"]);
});
