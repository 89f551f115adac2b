import { expect } from "@playwright/test";
import { stringify } from "yaml";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { upload } from "./testing/api";
import { expectAccessible } from "./testing/axe";
import { cell, fill, openForm, press, row, test, visit } from "./testing/pages";

const owned = { metadata: k.ownedBy("ReplicaSet", "api", "5f4") };
const DUMP = k.list(
  k.node("n1"),
  k.namespace("web", { team: "shop" }),
  k.pod("web/a", "n1", k.box("3/1Gi", "4/1Gi"), owned),
  k.pod("web/b", "n1", k.box("3/1Gi", "4/1Gi"), owned),
  k.podSample("web/a", { app: "150m/900Mi" }),
  k.nodeSample("n1", "700m/3Gi"),
  k.quota("web/compute", { cpu: "10", "limits.cpu": "14" }, { cpu: "6", "limits.cpu": "8" }),
);

test("from kubectl's output to a namespace's quota, its use and what fits", async ({
  page,
  api,
}) => {
  await api.create();
  await visit(page, api.id, "/import");
  await expect(page.getByText("kubectl get nodes,pods,resourcequotas,namespaces")).toBeVisible();
  await page
    .getByLabel("Choose files")
    .setInputFiles(upload("pods.yaml", stringify(DUMP, { aliasDuplicateObjects: false })));
  await page.getByLabel("Nest namespaces under the label").fill("team");
  await expect(page.getByRole("heading", { name: "A snapshot of Kubernetes" })).toBeVisible();
  await press(page.getByRole("main"), `Import into ${api.id}`);
  await expect(page.getByRole("region", { name: "Observed cluster" })).toContainText(
    "A snapshot of a Kubernetes cluster",
  );

  await visit(page, api.id, "/use");
  await expect(row(page, "web/deployment/api")).toContainText("oversized in CPU");
  await expect(cell(row(page, "web/deployment/api"), "Sampled")).toHaveText("1 of 2");
  expect((await api.get("/use?oversized=true")).items).toHaveLength(1);
  await expectAccessible(page);
  await visit(page, api.id, "/nodes/n1");
  await expect(page.getByRole("group", { name: "CPU", exact: true })).toContainText(
    "0.7 cores used",
  );

  await visit(page, api.id, "/roles/shop%2Fweb");
  await expect(cell(row(page, "limits.cpu"), "Left")).toHaveText("6 cores");
  await expectAccessible(page);
  const fit = await openForm(page, "Will it fit?");
  await fit.getByLabel("Ask about").selectOption("manifest");
  await fit.getByLabel("Manifest").fill(stringify(k.deployment("web/api", 2, k.box("3", "4"))));
  await expect(fit.getByRole("status")).toHaveText("All 2 fit.");
  await expect(fit).toContainText(
    "A rolling update would add 1 pod at a time, and there is room for none",
  );
  await press(fit, "Done");

  const quota = await openForm(page, "Edit quota");
  await fill(quota, { "CPU limit": "12" });
  await press(quota, "Copy as ResourceQuota YAML");
  await expect(quota.locator("pre")).toContainText('cpu: "12"');
});

test("a live mirror shows each update, and says on every page when it has gone stale", async ({
  page,
  api,
}) => {
  const push = (feed: string, more: object) => {
    const file = JSON.stringify({ format: "apportion-mirror", version: 1, feed, ...more });
    return api.send("POST", `${api.cluster}/imports`, {
      multipart: { file: upload("live", file) },
    });
  };
  const node = (name: string) => ({
    name,
    agentId: name,
    state: "active",
    capacity: { cpu: 1e6 },
    machine: {},
    ports: [],
    labels: {},
  });
  const since = (feed: string) => ({ feed, nodes: [], roles: [], workloads: [] });
  await push("a", { nodes: [node("first")] });
  await visit(page, api.id, "/nodes");
  const banner = page.getByRole("region", { name: "Observed cluster" });
  await expect(banner).toContainText("A live mirror of a Kubernetes cluster");
  await push("b", { nodes: [node("second")], since: since("a") });
  await expect(row(page, "second")).toBeVisible();
  expect((await push("c", { since: since("a") })).body.error.code).toBe("missed-update");

  await page.clock.setFixedTime(Date.now() + 600_000);
  await expect(banner).toContainText("This mirror is stale");
  await page.getByRole("link", { name: "Activity" }).click();
  await expect(page.getByRole("heading", { name: "Activity" })).toBeVisible();
  await expect(banner).toContainText("This mirror is stale");
});
