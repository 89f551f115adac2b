import { expect } from "@playwright/test";
import { upload } from "./testing/api";
import { cell, node, row, test, visit } from "./testing/pages";

const NODES = "Our machines\r\n\r\nName;CPU;Memory (GiB);Rack\r\nn1;7,5;32;a\r\nn2;8;64;b\r\n";
const WORKLOADS = "name,lane,replicas,cpu_milli,comment\napi,shop,3,500,hello\n";

test("an import shows what was understood, and applies only when told to", async ({
  page,
  api,
}) => {
  await visit(page, "demo", "/import");
  await page.getByLabel("Into the cluster").fill(api.id);
  await page
    .getByLabel("Choose files")
    .setInputFiles([upload("nodes.csv", NODES), upload("list.csv", WORKLOADS)]);
  await page.getByLabel("What list.csv holds").selectOption("workloads");
  await page.getByLabel("Role column").fill("lane");

  await expect(cell(row(page, "lane"), "Read as")).toContainText(/role/i);
  await expect(cell(row(page, "comment"), "Read as")).toHaveText("not used");
  await expect(page.getByRole("region", { name: /After this import/ })).toContainText("15.5 cores");
  expect((await api.send("GET", api.cluster)).status).toBe(404);

  await page.getByRole("button", { name: `Import into ${api.id}` }).click();
  await page.getByRole("link", { name: `Open ${api.id}` }).click();
  await expect(page.getByText("3 tasks run on 2 nodes, and nothing is waiting.")).toBeVisible();
  expect((await api.get("/workloads")).items).toMatchObject([
    { role: "shop", requests: { cpu: 0.5 } },
  ]);
});

test("a faulty file is refused line by line, and its corrected copy is taken", async ({
  page,
  api,
}) => {
  await api.create(node("n1"), node("old"));
  await visit(page, api.id, "/import");
  const choose = (text: string) =>
    page.getByLabel("Choose files").setInputFiles(upload("nodes.csv", text));

  await choose("name,cpu,memory\nn1,4,4096\nn1,4,4096\nn2,-2,4096\n");
  await expect(page.getByRole("list", { name: "Diagnostics" }).getByRole("listitem")).toContainText(
    ["nodes.csv, line 3", "nodes.csv, line 4"],
  );
  await expect(page.getByRole("button", { name: /^Import into/ })).toBeHidden();

  await choose("name,cpu,memory\nn1,4,4096\nn2,2,4096\n");
  const reading = page.getByRole("region", { name: "nodes.csv" });
  await expect(reading.locator("summary")).toHaveText([
    "1 added",
    "1 changed",
    "1 missing, to be kept",
  ]);
  await page.getByLabel("Remove what the files lack").check();
  await expect(reading).toContainText("1 missing, to be removed");
  await page.getByRole("button", { name: /^Import into/ }).click();
  await expect(page.getByRole("region", { name: /^Imported/ })).toBeVisible();
  expect((await api.get("/nodes")).items).toMatchObject([{ name: "n1" }, { name: "n2" }]);
});
