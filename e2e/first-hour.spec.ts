/** The ten tasks of a new user's first hour, on a demo of their own. */
import { expect } from "@playwright/test";
import { upload } from "./testing/api";
import { FirstHour } from "./testing/first-hour";
import { cell, openForm, press, row, save, test } from "./testing/pages";
import { startServer, type TestServer } from "./testing/server";

const FRIDAY = "2090-06-02T17:00";

let server: TestServer;
let hour: FirstHour;

test.beforeAll(async () => {
  server = await startServer();
});
test.afterAll(() => server.stop());
test.use({ baseURL: ({ locale: _locale }, provide) => provide(server?.url) });
test.beforeEach(({ page }) => {
  hour = new FirstHour(page, "demo");
});

test("1. open it and find what is wrong", async ({ page }) => {
  await page.goto("/");
  const findings = await hour.findWhatIsWrong();
  await expect(findings).toContainText("analytics is at its CPU limit: 288 of 288 cores.");
  await findings.getByRole("link", { name: /general-b2 is overcommitted/ }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("general-b2");
});

test("2. load my cluster", async ({ page, api }) => {
  const totals = await new FirstHour(page, api.id).load([
    upload("nodes.csv", "name;cpu;Memory (GiB)\nn1;32;128\nn2;16;64\n"),
    upload("workloads.csv", "name,role,replicas,cpu,memory\napi,shop,3,500m,2GiB\n"),
  ]);
  await expect(totals).toContainText(/1.5 of 48 cores.*6 of 192 GiB/);
});

test("3. find the nodes at risk", async ({ page }) => {
  await expect(await hour.findNodeAtRisk()).toContainText("shop/web");
  await expect(page.getByRole("group", { name: "CPU", exact: true })).toContainText("Limits 134%");
});

test("4. see what my team has left", async () => {
  await expect(await hour.seeWhatIsLeft("ci/jenkins")).toContainText(
    "38 of 40 cores. CPU runs out first, with 2 cores left. No more replicas of jenkins-agent fit.",
  );
  await expect(await openForm(hour.lead, "What stops the next?")).toContainText(
    "the CPU limit of ci/jenkins leaves 2 cores",
  );
});

test("5. learn why a job waits", async () => {
  const why = await hour.learnWhyItWaits("finetune");
  await expect(why).toContainText("There is enough of each, but no one node has it all.");
  await expect(why).toContainText("gpu-b1 is short of 1 GPU");
  await expect(
    await openForm(why, "Preview: Add a node with 8 cores, 48 GiB of memory and 2 GPUs."),
  ).toContainText("1 task starts.");
});

test("6. ask whether 20 replicas fit", async () => {
  await expect(await hour.askWhetherMoreFit("storefront-staging", 20)).toContainText(
    "8 fit: quota allows 8, nodes allow all 20.",
  );
});

test("7. move 20 cores from one team to another, and undo that", async ({ page }) => {
  const fields = { From: "shop", To: "ci/jenkins", "CPU to move": "20" };
  await expect(await hour.draft("More agents", "Move quota", fields)).toContainText(
    "5 tasks start.",
  );
  await expect(cell(row(page, "jenkins-agent"), "Start")).toHaveText("5");
  await save(await openForm(page, "Apply"), "Apply draft", { Reason: "Release week" });
  await expect(await hour.seeWhatIsLeft("shop")).toContainText("80 of 140 cores.");

  await hour.open("Activity");
  await expect(page.getByRole("listitem", { name: "Revision 2" })).toContainText("Release week");
  const undo = await openForm(page, "Undo revision 2");
  // The agents have started, and nothing is evicted for a quota.
  await undo.getByLabel("Force it").check();
  await save(undo, "Undo");
  await expect(await hour.seeWhatIsLeft("shop")).toContainText("80 of 160 cores.");
  await save(await openForm(hour.region("Demo"), "Reset"), "Reset the demo");
});

test("8. change a weight from 1 to 3", async () => {
  await expect(await hour.tryWeight("analytics/low", 3)).toContainText(
    "analytics/low would be due 80 cores, not 48 cores.",
  );
  await expect(await hour.tryWeight("kafka", 3)).toContainText(
    "At today's demand this changes nothing for kafka (due all it asks).",
  );
});

test("9. reserve 4 cores, 512 MB and ports 8112-8114 until Friday", async ({ page }) => {
  await save(await hour.reserve("shop/web", "general-c1", FRIDAY), "Reserve");
  await expect(row(page, "r6")).toContainText(/0 of 4 cores.*0 of 0.5 GiB.*8112-8114.*2 Jun 2090/);
  await expect(await hour.reserve("kafka", "general-c1", FRIDAY)).toContainText(
    "reservation r6 for shop/web holds ports 8112-8114",
  );
  await press(page.getByRole("dialog"), "Cancel");
  await save(await openForm(page, "Release r6"), "Release");
});

test("10. lose a zone, then brief a review", async ({ page, request }) => {
  await expect(await hour.draft("Zone a", "Lose a node or zone", { Which: "zone-a" })).toHaveText(
    "18 tasks move and 27 stop. 27 more tasks wait. No guarantee breaks. Nothing real has changed.",
  );
  await page.reload();
  await expect(hour.region("What is stranded")).toContainText("none offers ports 80, 443");
  const link = await page.getByRole("link", { name: "Export CSV" }).getAttribute("href");
  expect(await (await request.get(link!)).text()).toContain("spark-high,analytics/high,stranded");
  await hour.open("Nodes");
  await expect(hour.lead).toContainText("23 of 24 nodes are active.");
});

test("a team lead does those that are theirs, and sees no other team", async ({ page }) => {
  await hour.find("ci/jenkins");
  await press(page.getByRole("main"), "View as its lead");
  await expect(hour.region("Viewing as a lead")).toBeVisible();
  await expect(page.getByText("Live", { exact: true })).toBeVisible();
  await expect(await hour.findWhatIsWrong()).toContainText("ci/jenkins is at 95% of its CPU limit");
  await expect(await hour.findNodeAtRisk()).toContainText("jenkins-agent");
  await expect(page.getByRole("main")).not.toContainText(/shop|analytics/);
  await expect(await hour.seeWhatIsLeft("ci/jenkins")).toContainText("38 of 40 cores.");
  await expect(await hour.learnWhyItWaits("jenkins-agent")).toContainText("leaves 2 cores");
  await expect(await hour.askWhetherMoreFit("jenkins-controller", 20)).toContainText(
    "1 fits: quota allows 1, nodes allow all 20.",
  );
});
