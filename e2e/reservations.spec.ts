import { expect } from "@playwright/test";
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

test.use({ timezoneId: "Asia/Tokyo" });

test("a reservation is made, used, edited and released", async ({ page, api }) => {
  await api.create(node("small", 2), node("large", 8));
  await visit(page, api.id, "/reservations");

  let form = await openForm(page, "New reservation");
  await fill(form, {
    Role: "kafka",
    "CPU to reserve": "4",
    "Memory to reserve": "512MB",
    Ports: "8112-8114",
  });
  await expect(form.getByText("It fits on 1 node: large.")).toBeVisible();
  await save(form, "Reserve", { Node: "large", Expires: "2090-05-30T17:00", Owner: "streaming" });
  const reservation = row(page, "r1");
  await expect(cell(reservation, "CPU in use")).toHaveText("0 of 4 cores");
  await expect(cell(reservation, "Expires")).toHaveText("30 May 2090, 17:00");
  expect((await api.get("/reservations")).items).toMatchObject([
    {
      resources: { cpu: 4, memory: 512 },
      ports: [{ begin: 8112, end: 8114 }],
      expiresAt: "2090-05-30T08:00:00.000Z",
    },
  ]);

  form = await openForm(page, "New reservation");
  await fill(form, { Role: "other", Ports: "8114", Node: "large" });
  await press(form, "Reserve");
  await expect(form.getByLabel("Ports")).toHaveAccessibleDescription(
    /reservation r1 for kafka holds port 8114/,
  );
  await press(form, "Cancel");

  await api.change([workload("broker", "kafka", 3)]);
  await expect(cell(reservation, "CPU in use")).toHaveText("3 of 4 cores");
  await save(await openForm(page, "Edit r1"), "Save reservation", {
    "CPU to reserve": "6",
    Expires: "",
  });
  await expect(cell(reservation, "CPU in use")).toHaveText("3 of 6 cores");
  await expect(cell(reservation, "Expires")).toHaveText("never");

  form = await openForm(page, "Release r1");
  await press(form, "Release");
  await expect(form.getByRole("alert")).toContainText("using 3 cores from r1");
  await form.getByLabel("Part of it").check();
  await save(form, "Release", { "CPU to release": "1" });
  await expect(cell(reservation, "CPU in use")).toHaveText("3 of 5 cores");

  await api.change([{ type: "removeWorkload", workload: "broker" }]);
  await save(await openForm(page, "Release r1"), "Release");
  await expect(page.getByText("Nothing is reserved")).toBeVisible();
});

test("an open page sees a reservation lapse, and the work that it kept out start", async ({
  page,
  api,
}) => {
  await api.create(
    node("n1", 4),
    { type: "reserve", node: "n1", role: "kafka", resources: { cpu: 4 } },
    workload("web", "shop", 2),
  );
  await visit(page, api.id, "/workloads");
  await expect(cell(row(page, "web"), "Waiting")).toHaveText("2");

  const expiresAt = new Date(Date.now() + 3_000).toISOString();
  expect((await api.change([{ type: "updateReservation", id: "r1", expiresAt }])).status).toBe(200);
  await expect(cell(row(page, "web"), "Running")).toHaveText("2");
});
