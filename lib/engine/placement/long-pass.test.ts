import { expect, test } from "vitest";
import { STRATEGIES } from "@/lib/model/settings";
import { clusterWith } from "../testing/cluster";
import { node, ports, reserve, settings, work } from "../testing/commands";
import { Random } from "../testing/random";
import { placementsOf } from "../testing/snapshot";

// A long pass rearranges its indexes, narrows them and remembers what failed, which the clusters
// that the naive model can follow are too small for. A pass of one task does none of that.
test.each(STRATEGIES)("with %s, one long pass places as many short ones do", (strategy) => {
  const random = new Random(7);
  const machines = Array.from({ length: 60 }, (_, at) => [
    node(`n${at}`, {
      cpu: random.pick([16, 32, 48]),
      memory: random.pick([32, 64]),
      gpu: random.pick([0, 0, 4]),
    }),
    ...(random.chance(0.3) ? [reserve(`n${at}`, "a", "4/4", { ports: ports(2001) })] : []),
  ]).flat();
  const jobs = Array.from({ length: 900 }, (_, at) => {
    const requests = {
      cpu: random.between(0, 5),
      memory: random.between(0, 9),
      gpu: random.pick([0, 0, 0, 0, 1]),
    };
    const more = random.weighted<object>([
      [{}, 3],
      [{ ports: ports(random.between(2000, 2001)) }, 1],
      [{ process: "p", requests: { cpu: 1, memory: 1 } }, 1],
    ]);
    return work("a", requests, 1, { name: `w${at}`, ...more });
  });

  const atOnce = clusterWith(settings({ strategy }), machines, jobs);
  const inTurn = clusterWith(settings({ strategy }), machines);
  for (const job of jobs) {
    const plan = inTurn.preview(job);
    // What cannot start now never will, and would only slow the later passes down.
    if (plan.effects.started.length > 0) inTurn.state = plan.state;
  }
  const running = Object.entries(placementsOf(atOnce.state)).filter(([, place]) => place !== null);
  expect(running.length).toBeGreaterThan(600);
  expect(running.length).toBeLessThan(jobs.length);
  expect(Object.fromEntries(running)).toEqual(placementsOf(inTurn.state));
});
