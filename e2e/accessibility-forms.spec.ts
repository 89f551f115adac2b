/** Every form, by keyboard alone: opened, left, refused and saved. */
import { expect, type Locator, type Page } from "@playwright/test";
import { expectAccessible } from "./testing/axe";
import { EXTRAS, FORM_CASES, type FormCase } from "./testing/form-cases";
import { fill, test, visit } from "./testing/pages";
import { ADMIN_TOKEN, callAs, PASSWORD, startSignInServer } from "./testing/sign-in";

test.describe.configure({ mode: "parallel" });
test.use({ contextOptions: { reducedMotion: "reduce" } });

const FIELDS = ":is(input, select, textarea):enabled:not([type=radio]:not(:checked))";
const REFUSAL = "The test refuses this.";

async function open(page: Page, opener: Locator, item?: string) {
  await opener.press("Enter");
  if (!item) return;
  const [search, entry] = [
    page.getByRole("combobox", { name: "Search" }),
    page.getByRole("menuitem", { name: item }),
  ];
  await search.or(entry).waitFor();
  if (await entry.isVisible()) return entry.press("Enter");
  await search.fill(item);
  await search.press("Enter");
}

/** Tabs once round the form, with its folds open, and gives the controls that were passed over. */
async function missedByTab(form: Locator) {
  const left = await form.evaluateHandle((dialog, fields) => {
    dialog.querySelectorAll("details").forEach((fold) => (fold.open = true));
    const controls = new Set(dialog.querySelectorAll(`${fields}, button, a, summary`));
    dialog.addEventListener("focusin", ({ target }) => controls.delete(target as Element));
    controls.delete(document.activeElement!);
    return controls;
  }, FIELDS);
  const count = () => left.evaluate(({ size }) => size);
  // A date has a stop for each of its parts, and the preview is one too.
  const stops = (await count()) + 8 * (await form.locator("[type=datetime-local]").count()) + 2;
  for (let stop = 0; stop < stops; stop++) await form.page().keyboard.press("Tab");
  return left.evaluate((controls) => [...controls].map(({ outerHTML }) => outerHTML));
}

async function submit(form: Locator) {
  await expect(form.locator("[aria-busy=true]")).toHaveCount(0);
  // Not from the first field, so that a refusal has to bring the focus back there.
  const field = form.locator(`${FIELDS}:not(select)`).last();
  if ((await field.count()) === 0) return form.locator("[type=submit]").press("Enter");
  const isLines = await field.evaluate(({ tagName }) => tagName === "TEXTAREA");
  await field.press(isLines ? "Control+Enter" : "Enter");
}

/** Has the server refuse the first field, or the whole form if it has none. */
async function expectRefusalShown(page: Page, form: Locator) {
  const first = form.locator(FIELDS).first();
  const field = (await first.count()) > 0 ? await first.getAttribute("name") : undefined;
  const error = { code: "invalid", message: REFUSAL, detail: REFUSAL, field };
  await page.route(/\/api\/v1\/(?!.*dryRun)/, (route) =>
    route.request().method() === "GET"
      ? route.continue()
      : route.fulfill({ status: 422, json: { error } }),
  );
  await submit(form);
  await expect(form.getByRole("alert")).toHaveText(REFUSAL);
  if (field) await expect(first).toBeFocused();
  await page.unrouteAll();
}

async function tryForm(
  page: Page,
  opener: Locator,
  { button, item, title, fields = {}, ends, onlyShows }: FormCase,
) {
  const form = page.getByRole("dialog", { name: title, exact: true });
  if (button) await open(page, opener, item);
  await form.waitFor();
  const first = form.locator(FIELDS).first();
  await expect((await first.count()) > 0 ? first : form).toBeFocused();
  expect(await missedByTab(form)).toEqual([]);
  if (button && !onlyShows) {
    await page.keyboard.press("Escape");
    await expect(opener).toBeFocused();
    await open(page, opener, item);
    await form.waitFor();
    await form
      .locator("details")
      .evaluateAll((folds) => folds.forEach((fold) => fold.setAttribute("open", "")));
  }

  await fill(form, fields);
  await expect(form.locator("[aria-busy=true]")).toHaveCount(0);
  if (!onlyShows) await expectRefusalShown(page, form);
  await expectAccessible(page, "[role=dialog]");

  await (onlyShows ? page.keyboard.press("Escape") : submit(form));
  await expect(form).toBeHidden();
  if (ends === "with a reload") await expect(page.getByText("Live", { exact: true })).toBeVisible();
  else if (ends === "in the page")
    await expect(page.locator(":is(main, main section):focus")).toBeVisible();
  else if (!ends) await expect(opener).toBeFocused();
}

async function travel(page: Page, journey: FormCase["journey"], cluster: string) {
  let opener = page.locator("body");
  for (const [name, one] of Object.entries(FORM_CASES)) {
    if (one.journey !== journey) continue;
    await test.step(name, async () => {
      if (one.on?.startsWith("//")) await page.goto(one.on.slice(1), { waitUntil: "networkidle" });
      else if (one.on) await visit(page, cluster, one.on);
      await fill(page.getByRole("main"), one.typed ?? {});
      if (one.button) opener = page.getByRole("button", { name: one.button, exact: true }).first();
      await tryForm(page, opener, one);
    });
  }
}

for (const journey of ["nodes", "roles", "workloads", "settings", "drafts"] as const) {
  test(`the forms of ${journey}`, async ({ page, api }) => {
    await api.send("POST", "/api/v1/clusters/demo/copy", { data: { id: api.id } });
    expect((await api.change(EXTRAS)).body.error).toBeUndefined();
    await api.send("POST", `${api.cluster}/quota-requests`, {
      data: { role: "ci/jenkins", limit: { cpu: 44 }, reason: "Builds queue at noon" },
    });
    await travel(page, journey, api.id);
  });
}

test.describe("on a server of its own, with sign-in", () => {
  test.use({
    baseURL: async ({ locale: _locale }, provide) => {
      const server = await startSignInServer();
      await provide(server.url);
      await server.stop();
    },
  });

  test("the forms of clusters, people and tokens", async ({ page, baseURL }) => {
    const person = { email: "admin@example.com", password: PASSWORD };
    await callAs(baseURL!, ADMIN_TOKEN)("POST", "/api/v1/people", {
      ...person,
      name: "Admin",
      admin: true,
    });
    await page.request.post("/api/v1/session", { data: person, headers: { origin: baseURL! } });
    await travel(page, "server", "demo");
  });
});
