/** Alibaba's cluster-trace-gpu-v2023 (Weng et al., USENIX ATC 2023), as published. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addAmounts, publicAmounts } from "@/lib/model/amounts";
import { clusterOf } from "./testing/cluster";
import { read } from "./testing/read";

const folder = join(process.env.APPORTION_CORPUS ?? "../shared/data", "openb");
const nodes = readFileSync(join(folder, "openb_node_list_all_node.csv"));
const workloads = readFileSync(join(folder, "openb_pod_list_default.csv"));
const options = { roleColumn: "qos" };
const result = read({ nodes, workloads }, options);

function totals(type, side) {
  const commands = result.commands.map(({ command }) => command).filter((one) => one.type === type);
  const sum = commands.reduce((total, command) => addAmounts(total, command[side]), {});
  return { rows: commands.length, ...publicAmounts(sum) };
}

test("the totals are the trace's", () => {
  expect(result.errors).toEqual([]);
  expect(totals("putNode", "capacity")).toEqual({
    rows: 1_523,
    cpu: 125_514,
    memory: 612_028_416,
    gpu: 6_212,
  });
  expect(totals("putWorkload", "requests")).toEqual({
    rows: 8_152,
    cpu: 85_436.012,
    memory: 303_546_211,
    gpu: 7_433,
  });
});

test("qos is the role, a zero stays a zero, and unused columns are listed", () => {
  const pods = result.inputs.filter(({ type }) => type === "putWorkload");
  expect(new Set(pods.map(({ role }) => role))).toEqual(
    new Set(["LS", "BE", "Burstable", "Guaranteed"]),
  );
  expect(pods.filter(({ requests }) => requests.memory === 0)).toHaveLength(1);
  expect(result.notes).toContainEqual(expect.stringContaining('not used: "gpu_milli", "gpu_spec"'));
});

test("the files are known by their headers, and a second import changes nothing", () => {
  const again = read({ file: [workloads, nodes] }, options, clusterOf(result.inputs));
  expect(again.readings.map(({ unchanged }) => unchanged.count)).toEqual([1_523, 8_152]);
  expect(again.commands).toEqual([]);
});
