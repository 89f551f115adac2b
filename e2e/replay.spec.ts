import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { upload } from "./testing/api";
import { expectAccessible } from "./testing/axe";
import { cell, fill, node, press, row, test, visit } from "./testing/pages";

const LOG = "team,arrival,duration,cpu,replicas\nci,0,1m,1,8\nml,0,1m,64,1\n";

test("the presets tell their stories on the demo, which stays as it was", async ({
  page,
  request,
}) => {
  test.slow();
  const demo = async () => (await request.get("/api/v1/clusters/demo")).json();
  const before = await demo();
  const main = page.getByRole("main");
  await visit(page, "demo", "/replay");
  await expect(main).toContainText(/analytics\/high starts .* sooner than that of analytics\/low/, {
    timeout: 60_000,
  });
  await expect(main).toContainText("“Quota on high” cuts the wait at p95 of analytics/high");
  await expectAccessible(page);
  await page.setViewportSize({ width: 390, height: 800 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await page.getByRole("radio", { name: "Jenkins bursts" }).check();
  await expect(main).toContainText("“Quota raised” cuts the wait at p95 of ci/jenkins", {
    timeout: 60_000,
  });
  await expect(page).toHaveURL(/demand=jenkins/);
  expect(await demo()).toEqual(before);
});

test("a log is replayed under a quota, and exported", async ({ page, api }) => {
  await api.create(node("n1", 4));
  await visit(page, api.id, "/replay?demand=file");
  const form = page.getByRole("form");
  await form.getByLabel("Log of jobs").setInputFiles(upload("log.csv", LOG));
  const second = form.getByRole("region", { name: "Second policy" });
  await press(second, "Add a change");
  await fill(second, { Role: "ci", Limit: "cpu=lots" });
  await press(form, "Run the replay");
  await expect(second.getByLabel("Limit", { exact: true })).toBeFocused();
  await expect(second.getByRole("alert")).toContainText("lots");

  await fill(second, { Limit: "cpu=2" });
  await press(form, "Run the replay");
  const main = page.getByRole("main");
  await expect(main).toContainText("lengthens the wait at p95 of ci from 1 min to 3 min.");
  await expect(main).toContainText("1 of 9 tasks never starts under either policy.");
  await expect(cell(row(page, "ci"), "At its limit")).toHaveText(["0 s", "4 min"]);
  await expect(cell(row(page, "ml"), "Wait at p50")).toHaveText(["never", "never"]);

  const saved = async (button: string) => {
    const [file] = await Promise.all([page.waitForEvent("download"), press(main, button)]);
    return readFileSync(await file.path(), "utf8").split("\r\n");
  };
  expect(await saved("Roles as CSV")).toContain("Proposed,ci,8,0,0,60,180,90,240,0.5,0.5,6");
  expect(await saved("Timeline as CSV")).toContain("Proposed,60,0.5,0,0.5,0.5,4,0,,1");
});

test("a long replay shows progress, and cancelling it frees the server", async ({ page, api }) => {
  await api.create(node("n1", 4));
  await visit(page, api.id, "/replay?demand=own");
  const form = page.getByRole("form");
  await fill(form, { Jobs: "50,000", "Tasks in each": "2", "Arriving over": "1000d" });
  // One more than may run at once, so that the last would be refused if the others ran on.
  for (let round = 0; round < 5; round++) {
    await press(form, "Run the replay");
    await expect(page.getByRole("progressbar", { name: "Replaying" })).not.toHaveAttribute(
      "aria-valuenow",
      "0",
    );
    await press(page.getByRole("main"), "Cancel");
    await expect(page.getByText("The replay was cancelled.")).toBeVisible();
  }
  await fill(form, { Jobs: "10" });
  await press(form, "Run the replay");
  await expect(page.getByRole("main")).toContainText("No task waits under either policy");
});

test("the API takes JSON or a file, and streams progress when asked", async ({ api, request }) => {
  await api.create(node("n1", 4));
  const path = `${api.cluster}/replays`;
  const data = { preset: "jenkins", seed: 3 };
  const plain = await api.send("POST", path, { data });
  expect(plain.body.policies.map(({ name }) => name)).toEqual(["Fixed quota", "Quota raised"]);

  const streamed = await request.post(path, { data, headers: { accept: "application/x-ndjson" } });
  const lines = (await streamed.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([lines[0], lines.at(-1)]).toEqual([{ progress: 0 }, { status: 200, body: plain.body }]);

  const logged = await api.send("POST", path, { multipart: { file: upload("log.csv", LOG) } });
  expect(logged.body.policies).toMatchObject([{ tasks: 9, neverStarted: 1, waitP95: null }]);
  expect(await api.send("POST", path, { data: { preset: "hadoop" } })).toMatchObject({
    status: 400,
    body: { error: { field: "preset" } },
  });
});
