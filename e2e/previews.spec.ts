import { expect, type Locator } from "@playwright/test";
import {
  cell,
  fill,
  node,
  openForm,
  press,
  row,
  save,
  test,
  visit,
  workload,
} from "./testing/pages";

const limit = (role: string, cpu: number) => ({ type: "setQuota", role, limit: { cpu } });
const previewIn = (form: Locator) => form.getByRole("region", { name: "Preview" });

test("a form previews as it is typed, and a late reply does not overwrite a newer one", async ({
  page,
  api,
}) => {
  await api.create(node("n1", 16), limit("ci", 2), workload("agent", "ci", 6, 2));
  await visit(page, api.id, "/roles");
  const form = await openForm(page, "Edit quota of ci");
  const preview = previewIn(form);
  await expect(preview).toContainText("Everything is already as this would make it.");
  await fill(form, { "CPU limit": "3" });
  await expect(preview).toContainText(
    "agent would still wait. Needs 2 cores, but the CPU limit of ci leaves 1 core",
  );

  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(/dryRun/, async (route) => {
    if (route.request().postData()?.includes('"cpu":"4"')) await held;
    await route.continue().catch(() => {});
  });
  await Promise.all([page.waitForRequest(/dryRun/), fill(form, { "CPU limit": "4" })]);
  await fill(form, { "CPU limit": "14" });
  await expect(preview).toContainText("5 tasks start.");
  release();
  await expect(preview.getByRole("row", { name: /^ci/ })).toContainText(
    /0\s+to\s+2 cores.*13%\s+to\s+75%/,
  );
  await expect(preview.getByRole("list", { name: "Findings that clear" })).toContainText(
    "ci is at its CPU limit",
  );
  await save(form, "Save quota");
  expect((await api.get()).counts.running).toBe(6);
});

test("a form that is saved before its preview has come shows it, and saves nothing unseen", async ({
  page,
  api,
}) => {
  await api.create(node("n1", 16), workload("agent", "ci", 6, 2));
  await visit(page, api.id, "/workloads");
  const form = await openForm(page, "Scale agent");
  await expect(previewIn(form)).toContainText("No task starts, stops or moves.");
  const saveUnseen = async (replicas: string) => {
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route(/dryRun/, (route) => held.then(() => route.continue()).catch(() => {}));
    await fill(form, { Replicas: replicas });
    await page.keyboard.press("Enter");
    release();
  };

  await saveUnseen("-1");
  await expect(form.getByLabel("Replicas")).toHaveAttribute("aria-invalid", "true");
  await saveUnseen("2");
  await expect(form.getByRole("alert")).toContainText("Not saved yet");
  await expect(previewIn(form)).toContainText("4 tasks stop.");
  expect((await api.get()).counts.running).toBe(6);

  const [saving] = await Promise.all([
    page.waitForRequest(/changes$/),
    page.keyboard.press("Enter"),
  ]);
  expect(saving.postDataJSON().digest).toEqual(expect.any(String));
  await expect(form).toBeHidden();
  expect((await api.get()).counts.running).toBe(2);
});

test("the second of two editors gets the new preview, and keeps what was typed", async ({
  page,
  context,
  api,
}) => {
  await api.create(node("n1", 16), limit("ci", 2), workload("agent", "ci", 6, 2));
  await visit(page, api.id, "/roles");
  const form = await openForm(page, "Edit quota of ci");
  await fill(form, { "CPU limit": "12", Reason: "Release week" });
  await expect(previewIn(form)).toContainText("5 tasks start.");

  const other = await context.newPage();
  await visit(other, api.id, "/workloads");
  await save(await openForm(other, "Scale agent"), "Scale", { Replicas: "3" });

  await press(form, "Save quota");
  await expect(form.getByRole("alert")).toContainText(
    "Someone else's edit has changed what this would do",
  );
  await expect(previewIn(form)).toContainText("2 tasks start.");
  await expect(form.getByLabel("CPU limit")).toHaveValue("12");
  expect((await api.get()).counts.running).toBe(1);
  await save(form, "Save quota");
  expect((await api.get("/audit")).items[0]).toMatchObject({
    reason: "Release week",
    tasks: { started: 2 },
  });
});

test("a waiting workload says why, its fix is applied, and that is undone", async ({
  page,
  api,
}) => {
  await api.create(node("n1"), node("n2"), {
    type: "reserve",
    node: "n1",
    role: "kafka",
    resources: { cpu: 4 },
  });
  await api.change([{ ...workload("web", "shop", 1, 6), node: "n2" }, workload("job", "ci", 1, 6)]);
  expect(await api.get("/explain?workload=job")).toMatchObject({
    code: "reserved",
    causes: ["reserved", "fragmented"],
  });
  await visit(page, api.id, "/workloads/job");
  const why = page.getByRole("region", { name: "Why it waits" });
  await expect(why).toContainText(
    "would fit on n1, but reservation r1 keeps 4 cores idle for kafka.",
  );
  await expect(why.getByRole("list", { name: "Checks" })).toContainText(
    "0 have 6 cores free for it",
  );
  await expect(why.getByRole("list", { name: "Nearest nodes" })).toContainText(
    "n1 is short of 2 cores",
  );
  await expect(why).toContainText("kafka has 2 cores less reserved on n1.");
  const fix = await openForm(why, "Preview: Release 2 cores of reservation r1.");
  await expect(previewIn(fix)).toContainText("1 task starts.");
  await save(fix, "Apply fix");
  await expect(why).toBeHidden();
  await page.getByRole("link", { name: "Why task 0 is here" }).click();
  await expect(page.getByText("Task 0 of job runs on n1. It fits on no other node.")).toBeVisible();

  await api.change([{ type: "removeWorkload", workload: "job" }]);
  await visit(page, api.id, "/activity");
  const entry = page.getByRole("listitem", { name: "Revision 4" });
  await expect(entry).toContainText(/To start job.*CPU reserved: 4 cores\s+to\s+2 cores/);
  await save(await openForm(entry, "Undo revision 4"), "Undo");
  await expect(entry).toContainText("Cannot be undone: reservation r1 has changed since.");
  expect(await api.all("/reservations")).toMatchObject([{ resources: { cpu: 4 } }]);
  expect((await api.get("/audit/6/undo")).commands).toMatchObject([{ type: "updateReservation" }]);
});

test("will it fit", async ({ page, api }) => {
  await api.create(...["a", "b", "c", "d"].map((name) => node(name, 7)), limit("shop", 30));
  await visit(page, api.id, "/workloads");
  const form = await openForm(page, "Will it fit?");
  await fill(form, { "How many": "20", Role: "shop", "CPU request": "2" });
  await expect(form.getByRole("status")).toHaveText("12 fit: quota allows 15, nodes allow 12.");
  const { body } = await api.send("POST", `${api.cluster}/fit`, {
    data: { requests: { cpu: 7 }, count: 4 },
  });
  expect(body).toEqual({ count: 4, fit: 4, nodesAllow: 4, message: "All 4 fit." });
});

test("a draft loses a zone, has a link and a CSV, and applies as one batch", async ({
  page,
  api,
  request,
}) => {
  await api.create(
    ...["a", "a", "b"].map((faultDomain, at) => node(`n${at}`, 8, { faultDomain })),
    { type: "setQuota", role: "shop", guarantee: { cpu: 12 } },
    workload("=web", "shop", 3, 4),
  );
  await visit(page, api.id, "/plan");
  await save(await openForm(page, "New draft"), "Create draft", { Name: "Lose a" });
  await save(await openForm(page, "Lose a node or zone"), "Add to draft", { Which: "a" });
  await page.reload();
  await expect(page.getByText("1 task moves and 1 stops. 1 more task waits.")).toBeVisible();
  await expect(page.getByRole("region", { name: "Guarantees that break" })).toContainText(
    "shop would hold 8 of its guaranteed 12 cores",
  );
  await expect(cell(row(page, "=web").first(), "Why")).toContainText("Needs 4 cores");
  const csv = await request.get(
    (await page.getByRole("link", { name: "Export CSV" }).getAttribute("href"))!,
  );
  expect(await csv.text()).toMatch(/workload,"?'=web"?,shop,stranded,,1,tasks/);
  const [{ id }] = await api.all("/drafts");
  expect((await api.get(`/drafts/${id}/trial`)).commands).toHaveLength(2);
  expect((await api.get()).revision).toBe(2);

  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  await save(await openForm(page, "Add nodes"), "Add to draft", { "Like the node": "n2" });
  await save(await openForm(page, "Weight"), "Add to draft", { Role: "shop", Weight: "2" });
  await expect(page.getByText("weight: none")).toBeVisible();
  await expect(page.getByText("No guarantee breaks.")).toBeVisible();
  await save(await openForm(page, "Apply"), "Apply draft");
  await expect(page.getByText("applied as revision 3")).toBeVisible();
  expect((await api.get("/audit")).items[0]).toMatchObject({ reason: "Lose a", commandCount: 4 });
});
