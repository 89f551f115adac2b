/** A real control plane's dump, against what `kubectl describe nodes` printed of it. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadInto } from "./testing/mesos";

const read = (name: string) =>
  readFileSync(join(process.env.APPORTION_CORPUS ?? "../shared/data", "kubernetes", name));
const UNITS = {
  cpu: ["cpu", 1_000],
  memory: ["memory", 2 ** 20],
  "ephemeral-storage": ["disk", 2 ** 20],
  "nvidia.com/gpu": ["gpu", 1],
};

test("every node's totals are kubectl's, and every quota's count is that of its pods", async () => {
  const { nodes, said, roles } = await loadInto({ "cluster.json": read("kubectl-small.json") });
  const expected = JSON.parse(read("kubectl-small.expected.json").toString()).nodes;
  expect(nodes.map(({ name }) => name)).toEqual(Object.keys(expected));
  for (const { name, tasks, resources } of nodes) {
    expect(tasks).toBe(expected[name].nonTerminatedPods);
    for (const [theirs, { requestsValue, limitsValue }] of Object.entries(
      expected[name].resources,
    )) {
      const [ours, unit] = UNITS[theirs];
      const slack = unit === 2 ** 20 ? 0.001 * tasks : 0;
      expect(
        Math.abs(resources[ours]!.requested - requestsValue / unit),
        `${name} ${ours}`,
      ).toBeLessThanOrEqual(slack);
      expect(
        Math.abs(resources[ours]!.limits - limitsValue / unit),
        `${name} ${ours}`,
      ).toBeLessThanOrEqual(slack);
    }
  }
  expect([said, roles.ml?.limit]).toEqual(["", { cpu: 100, memory: 524_288, gpu: 4 }]);
});
