import { expect, type Page } from "@playwright/test";
import * as sf from "../lib/formats/service-fabric/testing/files";
import { upload } from "./testing/api";
import { expectAccessible } from "./testing/axe";
import { cell, node, row, test, visit } from "./testing/pages";

/** A drag from the desktop, which is the only way for a page to be given a folder's entries. */
async function drop(page: Page, path: string) {
  const box = (await page.getByText("Drop files or a folder here").boundingBox())!;
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: box.x + 5, y: box.y + 5, data });
  }
}

test("a dropped application, by the parameter file picked, splits a core in thirds", async ({
  page,
  api,
}, info) => {
  await api.create(node("n1"), { type: "updateSettings", settings: { loadMetrics: ["Idle"] } });
  await visit(page, api.id, "/import");
  await drop(page, sf.writeFolder(info.outputPath("Shop"), sf.SHOP));
  await expect(page.getByText("4 files taken")).toBeVisible();
  await expect(page.getByText("The application has 2 parameter files")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Import into/ })).toBeHidden();

  await page.getByLabel("Parameter file").selectOption({ label: "Cloud.xml" });
  const cpu = cell(row(page, "WebPkg"), "CPU");
  await expect(cpu).toHaveText("1 coreRequestsOnly");
  await expectAccessible(page);
  await page.getByLabel("Cores", { exact: true }).fill("many");
  await expect(page.getByText(/CpuCores is "many"/).first()).toBeVisible();
  await page.getByLabel("Cores", { exact: true }).fill("2");
  await expect(cpu).toContainText("2 cores");
  await page.getByLabel("Cores", { exact: true }).fill("");
  await expect(cpu).toContainText("1 core");

  await page.getByRole("button", { name: /^Import into/ }).click();
  await expect(page.getByRole("region", { name: /^Imported/ })).toBeVisible();
  await visit(page, api.id, "/nodes/n1");
  await expect(page.getByRole("main")).toContainText("0.667");
  await expect(page.getByRole("main")).toContainText("0.333");
  await expect(page.getByRole("columnheader", { name: /request \/ limit/ })).toHaveCount(2);
});

test("a cluster file asks for the machine size, and loose manifests of one name all count", async ({
  page,
  api,
}) => {
  await visit(page, "demo", "/import");
  await page.getByLabel("Into the cluster").fill(api.id);
  const second = sf.serviceManifest(["C"], { name: "Two" }).replace(/<ServiceTypes>.*/, "");
  await page.getByLabel("Choose files").setInputFiles([
    upload(
      "ClusterManifest.xml",
      sf.clusterManifest(undefined, undefined, {
        PlacementAndLoadBalancing: { CpuPercentageNodeCapacity: 0.5 },
      }),
    ),
    upload("ApplicationManifest.xml", sf.application(sf.imported() + sf.imported("", "Two"))),
    upload("ServiceManifest.xml", sf.serviceManifest()),
    upload("ServiceManifest.xml", second),
  ]);
  await expect(cell(row(page, "Main"), "Machine")).toContainText("unlimited CPU and memory");
  await expect(cell(row(page, "CpuPercentageNodeCapacity"), "Value")).toHaveText("0.5");
  await expect(cell(row(page, "WebPkg"), "Code packages")).toHaveText("A and B");
  await expect(cell(row(page, "Two"), "Code packages")).toHaveText("C");

  const size = page.getByRole("region", { name: "Machine size" });
  await size.getByLabel("Machine CPU").fill("8");
  await size.getByLabel("Machine memory").fill("10GiB");
  await expect(cell(row(page, "Main"), "Machine")).toHaveText("8 cores and 10 GiB of memory");
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Import into/ }).click();
  await expect(page.getByRole("region", { name: /^Imported/ })).toBeVisible();
  expect((await api.get()).resources).toMatchObject({
    cpu: { capacity: 4 },
    memory: { capacity: 8192 },
  });
});

test("the API takes a package, and its refusal lists the parameter files", async ({ api }) => {
  const file = upload("Shop.sfpkg", await sf.zipOf(sf.SHOP));
  const send = (options = {}) =>
    api.send("POST", `${api.cluster}/imports`, { multipart: { file, ...options } });
  const asked = await send();
  expect([asked.status, asked.body.serviceFabric.parameterFiles.length]).toEqual([400, 2]);
  const { body } = await send({
    parameterFile: "Local.xml",
    parameters: '{"Count": 2}',
    role: "shop",
  });
  expect(body.serviceFabric.application.name).toBe("Shop");
  expect((await api.get("/workloads")).items).toMatchObject([
    { role: "shop", replicas: 2, requests: { cpu: 0.3 } },
  ]);
});
