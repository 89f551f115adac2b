import { expect, test } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { burstOn, type Outcomes } from "./burst";
import { clusterWith } from "./testing/cluster";
import { node, settings, work, workload } from "./testing/commands";

/** What each gets, in cores, with enforcement off and then on. */
function burst(...batch: CommandInput[]) {
  const { state } = clusterWith(batch);
  const result = burstOn(state.nodes.get("n")!, "cpu", state.cluster.settings);
  const cores = ({ unenforced, enforced }: Outcomes) => [unenforced / 1e6, enforced / 1e6];
  return (
    result && {
      ...Object.fromEntries(result.tasks.map(({ workload, gets }) => [workload, cores(gets)])),
      system: cores(result.system.gets),
      causes: result.tasks.flatMap(({ workload, cause }) => (cause ? `${workload} ${cause}` : [])),
      systemLacks: result.systemLacks / 1e6,
    }
  );
}

const machine = (capacity = "") => node("n", capacity, { machine: { cpu: 10 } });
const CALM = { system: [0, 0], causes: [], systemLacks: 0 };

test("tasks held to their requests never compete", () => {
  expect(burst(node("n", "2"), work("a", "1"), work("b", "1"))).toEqual({
    ...CALM,
    a: [1, 1],
    b: [1, 1],
  });
});

test("a limit above its request squeezes the neighbour", () => {
  expect(burst(node("n", "2"), work("a", "1", 1, { limits: { cpu: 2 } }), work("b", "1"))).toEqual({
    ...CALM,
    a: [1.333333, 1.333333],
    b: [0.666666, 0.666666],
    causes: ["a limit-above-request"],
  });
});

test("ungoverned work squeezes the system too, unless capacities are enforced", () => {
  expect(burst(machine(), work("db", "5"), workload("cron"))).toEqual({
    db: [3.125, 2.666666],
    cron: [6.25, 5.333333],
    system: [0.625, 1],
    causes: ["cron ungoverned"],
    systemLacks: 0,
  });
});

test("a capacity that leaves the system too little squeezes governed work, enforced or not", () => {
  expect(burst(machine("10"), work("db", "10"), settings({ systemPercentage: 0.25 }))).toEqual({
    db: [8, 8],
    system: [2, 2],
    causes: [],
    systemLacks: 2.5,
  });
});

test("a shared process bursts once", () => {
  expect(burst(node("n", "2"), work("a", "2", 3, { process: "p" }))).toEqual({
    ...CALM,
    a: [2, 2],
  });
});

test("without a capacity there is nothing to enforce, and without any size no answer", () => {
  const unlimited = settings({ detectCapacity: false, loadMetrics: ["cpu"] });
  expect(burst(machine(), unlimited, work("a", "9"), workload("b"))).toMatchObject({
    a: [4.5, 4.5],
  });
  expect(burst(node("n", ""), unlimited, work("a", "9"))).toBeUndefined();
});
