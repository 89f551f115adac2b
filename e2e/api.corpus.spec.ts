/** Alibaba's cluster-trace-gpu-v2023 (Weng et al., USENIX ATC 2023), as published. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test, upload } from "./testing/api";

const folder = join(process.env.APPORTION_CORPUS ?? "../shared/data", "openb");
const file = (name: string) => upload(name, readFileSync(join(folder, name)));

test("openb imports unmodified, and its lists add up to its totals", async ({ api }) => {
  const multipart = {
    nodes: file("openb_node_list_all_node.csv"),
    workloads: file("openb_pod_list_default.csv"),
    roleColumn: "qos",
  };
  const send = (query = "") => api.send("POST", `${api.cluster}/imports${query}`, { multipart });
  const preview = (await send("?dryRun=true")).body;
  const { status, body } = await send(`?digest=${preview.digest}`);
  expect(status).toBe(200);
  expect(JSON.stringify(body.diagnostics)).toContain("gpu_milli");

  const { counts, resources, settled } = await api.get();
  expect({ counts, resources, settled }).toMatchObject({
    settled: true,
    counts: { nodes: 1_523, workloads: 8_152, running: body.effects.started.length },
    resources: {
      cpu: { capacity: 125_514 },
      memory: { capacity: 612_028_416 },
      gpu: { capacity: 6_212 },
    },
  });
  expect(counts.running + counts.pending).toBe(8_152);

  const roles = await api.all("/roles");
  expect(roles.map(({ path }) => path)).toEqual(["BE", "Burstable", "Guaranteed", "LS"]);
  const gpus = roles.reduce(
    (sum, { requested, pendingRequests }) => sum + requested.gpu + pendingRequests.gpu,
    0,
  );
  expect(gpus).toBe(7_433);

  const gpusOn = new Map<string, number>();
  const tasks = await api.all("/tasks");
  for (const { node, requests } of tasks) gpusOn.set(node, (gpusOn.get(node) ?? 0) + requests.gpu);
  expect(tasks.filter(({ node }) => node === null)).toHaveLength(counts.pending);
  for (const node of await api.all("/nodes")) {
    const { cpu, memory, gpu } = node.resources;
    expect(gpu.requested, node.name).toBe(gpusOn.get(node.name) ?? 0);
    expect([cpu, memory, gpu].filter((use) => use.requested > use.capacity)).toEqual([]);
  }

  expect((await send()).body).toMatchObject({ revision: 1, effects: { started: [] } });
});
