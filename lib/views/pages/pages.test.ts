import { expect, test } from "vitest";
import { decide, newCluster } from "@/lib/engine/decide";
import type { CommandInput } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import { runToEnd } from "@/lib/model/steps";
import { demoCommands } from "@/lib/server/demo";
import { nodeView } from "./node";
import { nodesView } from "./nodes";
import { overviewView } from "./overview";
import { rolesView } from "./roles";
import { workloadsView } from "./workloads";

const FIRST_PAGE = { page: 1 };

function clusterOf(...commands: CommandInput[]) {
  const blank = newCluster({ id: "test", name: "Test", incarnation: "1", createdAt: 0 });
  return runToEnd(decide(blank, commands.map(parseCommand), 0)).state;
}

const node: CommandInput = { type: "putNode", name: "n1", capacity: { cpu: 8, gpu: 1 } };
const work = (
  name: string,
  role: string,
  replicas: number,
  requests: Record<string, number> = { cpu: 1 },
): CommandInput => ({ type: "putWorkload", name, role, replicas, requests });

test("every bar's parts add up to its capacity, and its roles to its requests", () => {
  const demo = clusterOf(...demoCommands(0));
  const nodeLoads = nodesView(demo, FIRST_PAGE).table.items.flatMap(({ loads }) => loads);
  expect(nodeLoads).toHaveLength(24 * 3);
  for (const load of [...overviewView(demo, 0).loads, ...nodeLoads]) {
    expect(load.requested + load.idleReserved + load.held + load.free + load.offline).toBe(
      load.capacity,
    );
    expect(load.requestedBy.reduce((sum, { amount }) => sum + amount, 0)).toBe(load.requested);
  }
});

test("a limit of 0 that work waits on is the one that has run out", () => {
  const state = clusterOf(
    node,
    { type: "setQuota", role: "ml", limit: { cpu: 10, gpu: 0 } },
    work("web", "ml", 1),
    work("train", "ml", 1, { gpu: 1 }),
  );
  expect(rolesView(state, FIRST_PAGE).table.items[0]?.tightest).toBe("gpu");
});

test("tasks by role follow the filter, and include a parent's own work", () => {
  const state = clusterOf(
    node,
    work("own", "eng", 1),
    work("deep", "eng/ci/nightly", 2),
    work("other", "ops", 3),
  );
  const counts = (filter: object) =>
    workloadsView(state, { ...FIRST_PAGE, ...filter }).byRole.map(({ role, running }) => [
      role.path,
      running,
    ]);
  expect(counts({})).toEqual([
    ["eng", 3],
    ["ops", 3],
  ]);
  expect(counts({ role: "eng" })).toEqual([
    ["eng/ci", 2],
    ["eng", 1],
  ]);
  expect(counts({ q: "deep" })).toEqual([["eng", 2]]);
});

test("a task that outgrows its reservation also takes unreserved room", () => {
  const state = clusterOf(
    node,
    { type: "reserve", node: "n1", role: "db", resources: { cpu: 3 } },
    work("db", "db", 2, { cpu: 2 }),
  );
  expect(nodeView(state, "n1", FIRST_PAGE)?.table.items).toMatchObject([
    { draws: [{ reservation: "r1" }], unreserved: false },
    { draws: [{ reservation: "r1" }], unreserved: true },
  ]);
});
