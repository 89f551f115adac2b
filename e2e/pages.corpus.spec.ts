/** Alibaba's cluster-trace-gpu-v2023 (Weng et al., USENIX ATC 2023), as published. */
import { join } from "node:path";
import { expect } from "@playwright/test";
import { rowNames, test, visit } from "./testing/pages";

const folder = join(process.env.APPORTION_CORPUS ?? "../shared/data", "openb");

test("openb imports through the page, and every page shows it", async ({ page, api }) => {
  await visit(page, "demo", "/import");
  await page.getByLabel("Into the cluster").fill(api.id);
  await page.getByLabel("Role column").fill("qos");
  await page
    .getByLabel("Choose files")
    .setInputFiles(
      ["openb_node_list_all_node.csv", "openb_pod_list_default.csv"].map((name) =>
        join(folder, name),
      ),
    );
  await expect(page.getByRole("progressbar")).toBeVisible();
  await page.getByRole("button", { name: `Import into ${api.id}` }).click();
  await page.getByRole("link", { name: `Open ${api.id}` }).click();

  await expect(page.getByRole("group", { name: "CPU", exact: true })).toContainText(
    "of 125,514 cores",
  );
  await expect(page.getByRole("group", { name: "GPU" })).toContainText("of 6,212 GPUs");
  expect((await api.get()).resources.memory.capacity).toBe(612_028_416);

  await visit(page, api.id, "/nodes");
  await expect(page.getByRole("img", { name: /Heat map of 1,523 nodes/ })).toBeVisible();
  await rowNames(page).first().click();
  await expect(page.getByRole("region", { name: "How its capacity is derived" })).toContainText(
    /Manual capacity\s*32 cores/,
  );

  const roles = ["BE", "Burstable", "Guaranteed", "LS"];
  for (const path of ["/roles", "/shares"]) {
    await visit(page, api.id, path);
    await expect(page.getByRole("rowheader")).toContainText(roles);
  }
  await visit(page, api.id, "/workloads");
  await expect(page.getByText("1–50 of 8,152")).toBeVisible();
});
