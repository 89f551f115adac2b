import { expect } from "vitest";
import type { NodeItem, WorkloadItem } from "@/lib/views/api/schemas";
import type { ClusterClient } from "./client";

function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number) {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

/** The nodes, the workloads and the totals agree, no node is overfilled, and nothing waits that fits. */
export async function expectSoundBooks(cluster: ClusterClient) {
  const { counts, resources, settled } = await cluster.summary();
  const nodes = await cluster.all<NodeItem>("nodes");
  const workloads = await cluster.all<WorkloadItem>("workloads");
  expect(counts).toEqual({
    nodes: nodes.length,
    workloads: workloads.length,
    running: sum(workloads, ({ running }) => running),
    pending: sum(workloads, ({ pending }) => pending),
  });
  expect(sum(nodes, ({ tasks }) => tasks)).toBe(counts.running);
  expect(workloads.filter((one) => one.running + one.pending !== one.replicas)).toEqual([]);
  for (const [name, { requested }] of Object.entries(resources)) {
    const onNodes = sum(nodes, (node) => node.resources[name]?.requested ?? 0);
    const asked = sum(workloads, (one) => one.running * (one.requests[name] ?? 0));
    expect(onNodes, name).toBeCloseTo(requested, 2);
    expect(asked, name).toBeCloseTo(requested, 2);
  }
  const overfilled = nodes.filter((node) =>
    Object.values(node.resources).some(
      ({ requested, capacity = Infinity }) => requested > capacity,
    ),
  );
  expect(overfilled).toEqual([]);
  expect(settled).toBe(true);
  const { body } = await cluster.change([], { dryRun: true });
  expect(body.effects).toEqual({ started: [], stopped: [], moved: [] });
  return { nodes, workloads };
}
