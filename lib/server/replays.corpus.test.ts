/** Alibaba's cluster-trace-gpu-v2023 (Weng et al., USENIX ATC 2023), as published. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { clusterWith, START } from "@/lib/engine/testing/cluster";
import { limit } from "@/lib/engine/testing/commands";
import { read } from "@/lib/formats/csv/testing/read";
import { runToEnd } from "@/lib/model/steps";
import { orderOfFiles, replaying } from "./replays";

const folder = join(process.env.APPORTION_CORPUS ?? "../shared/data", "openb");
const nodes = readFileSync(join(folder, "openb_node_list_all_node.csv"));
const pods = readFileSync(join(folder, "openb_pod_list_default.csv"));

test("every pod is replayed, and the GPU time is the log's", { timeout: 180_000 }, () => {
  const { state } = clusterWith(read({ nodes }).inputs);
  const policies = JSON.stringify([
    { name: "open" },
    { name: "capped", changes: [{ command: limit("LS", { gpu: 32 }) }] },
  ]);
  const order = orderOfFiles([{ name: "pods.csv", bytes: pods }], { roleColumn: "qos", policies });
  const result = runToEnd(replaying(state, order, START));
  const [open, capped] = result.policies;

  const rows = pods
    .toString()
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const gpuSeconds = rows.reduce((sum, row) => sum + row[3] * (row[9] - (row[10] || row[8])), 0);
  for (const { tasks, neverStarted, use, endedAt } of result.policies) {
    expect([tasks, neverStarted]).toEqual([8_152, 0]);
    const { mean } = use.find(({ resource }) => resource === "gpu");
    expect((mean * 6_212 * endedAt) / gpuSeconds).toBeCloseTo(1, 5);
  }
  expect(open.roles.map(({ role, tasks, waitMean }) => [role, tasks, waitMean])).toEqual(
    ["BE", "Burstable", "Guaranteed", "LS"].map((role) => [
      role,
      rows.filter((row) => row[6] === role).length,
      0,
    ]),
  );
  expect(capped.roles.map(({ waitP95 }) => waitP95 > 0)).toEqual([false, false, false, true]);
  expect(capped.roles[3].peakShare).toBeCloseTo(32 / 6_212, 7);
});
