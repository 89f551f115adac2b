import fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { Command } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import type { ClusterRecords } from "@/lib/model/records";
import { isRefusal } from "@/lib/model/refusal";
import { runToEnd } from "@/lib/model/steps";
import { decide, decideExpiry, type Plan } from "./decide";
import { nextExpiry } from "./expiry";
import { clusterFree, consumed, namedRoles, nodeAccount, roleAccount } from "./read";
import { applyChanges, recordsOf, restoreState } from "./records";
import type { ClusterState } from "./state";
import { blankState, START } from "./testing/cluster";
import { applyBatch, applyExpiry, emptyWorld, placementsIn } from "./testing/naive/model";
import * as naive from "./testing/naive/totals";
import { sum, type World } from "./testing/naive/world";
import { Random } from "./testing/random";
import { randomCommand, randomHabits } from "./testing/random-commands";
import { placementsOf, snapshotOf } from "./testing/snapshot";
import { verify } from "./verify/plan";

/** For a longer search, raise the runs and change the seed. */
const RUNS = Number(process.env.APPORTION_PROPERTY_RUNS ?? 60);
const SEED = Number(process.env.APPORTION_PROPERTY_SEED ?? 1);
vi.setConfig({ testTimeout: RUNS * 5_000 });

const RESOURCES = ["cpu", "memory", "gpu", "load"];

/** An edit that both have taken: a batch, or with no commands an expiry. */
interface Step {
  commands: Command[] | undefined;
  now: number;
  plan: Plan;
  world: World;
}

function planFor(state: ClusterState, commands: Command[] | undefined, now: number) {
  try {
    return runToEnd(commands ? decide(state, commands, now) : decideExpiry(state, now));
  } catch (error) {
    if (isRefusal(error)) return error.message;
    throw error;
  }
}

/** Takes the engine and the naive model through the same random batches, checking each step. */
function forEveryStep(
  runs: number,
  check: (step: Step) => void,
  before?: (state: ClusterState) => () => void,
) {
  const seed = fc.noShrink(fc.noBias(fc.integer()));
  const batch = fc.oneof(
    { arbitrary: fc.array(seed, { minLength: 1, maxLength: 1 }), weight: 2 },
    { arbitrary: fc.array(seed, { minLength: 1, maxLength: 5 }), weight: 1 },
  );
  const batches = fc.array(batch, { maxLength: 60, size: "max" });
  const property = fc.property(seed, batches, fc.context(), (habitSeed, seeds, log) => {
    const habits = randomHabits(habitSeed);
    let [state, world, now] = [blankState(), emptyWorld(), START];
    const take = (commands: Command[] | undefined, next: World | string) => {
      const afterwards = before?.(state);
      const plan = planFor(state, commands, now);
      afterwards?.();
      if (typeof plan === "string" || typeof next === "string") {
        const said = [plan, next].map((one) => (typeof one === "string" ? one : "accepted"));
        return expect(typeof plan, said.join(" / ")).toBe(typeof next);
      }
      check({ commands, now, plan, world: next });
      [state, world] = [plan.state, next];
    };
    for (const commandSeeds of seeds) {
      now += 1000;
      if (nextExpiry(state) <= now) take(undefined, applyExpiry(world, now));
      const written = commandSeeds.map((one) => randomCommand(habits, one, world, now));
      log.log(JSON.stringify(written));
      const commands = written.map((one) => parseCommand(one));
      const verdict = applyBatch(world, commands, now);
      take(commands, verdict.accepted ? verdict.world : verdict.why);
    }
  });
  fc.assert(property, { seed: SEED, numRuns: Math.ceil(runs) });
}

test("the engine refuses and places as the naive model does, and its plans pass the verifier", () => {
  forEveryStep(RUNS * 2, ({ plan, world }) => {
    // The model stops only when no task can start, so this also shows that none waits needlessly.
    expect(placementsOf(plan.state)).toEqual(placementsIn(world));
    expect(runToEnd(verify(plan))).toEqual([]);
  });
});

test("every total is the sum of its parts", () => {
  forEveryStep(RUNS / 2, ({ plan: { state }, world }) => {
    const booked = RESOURCES.map((name) => ({
      free: clusterFree(state, name),
      nodes: world.nodes.map((node) => {
        const { capacity, requested } = nodeAccount(state.nodes.get(node.name)!, name);
        return [capacity, requested];
      }),
      roles: namedRoles(state).map((role) => {
        const account = roleAccount(role, name);
        return [role.running, consumed(account), account.owed];
      }),
      used: world.reservations.map(({ id }) => state.reservations.get(id)!.used[name] ?? 0),
    }));
    const summed = RESOURCES.map((name) => ({
      free: sum(naive.activeNodes(world).map((node) => naive.unreservedFree(world, node, name))),
      nodes: world.nodes.map((node) => [
        naive.capacity(world, node, name),
        naive.charges(naive.tasksOn(world, node.name), name),
      ]),
      roles: namedRoles(state).map(({ path }) => [
        naive.runningUnder(world, path).length,
        naive.consumed(world, path, name),
        naive.owed(world, path, name),
      ]),
      used: world.reservations.map((reservation) => naive.used(world, reservation, name)),
    }));
    expect(booked).toEqual(summed);
  });
});

test("placement overdraws no node and no limit", () => {
  forEveryStep(RUNS / 2, ({ plan: { edited, state }, world }) => {
    const overdrawn = RESOURCES.flatMap((name) => [
      ...world.nodes.filter((node) => {
        const earlier = nodeAccount(edited.nodes.get(node.name)!, name).requested;
        const { requested } = nodeAccount(state.nodes.get(node.name)!, name);
        return requested > Math.max(earlier, naive.ceiling(world, node, name, true));
      }),
      ...(world.settings.quotaCountsPending ? [] : world.roles).filter(({ path }) => {
        const earlier = consumed(roleAccount(edited.roles.get(path), name));
        const held = consumed(roleAccount(state.roles.get(path), name));
        return held > Math.max(earlier, naive.limit(world, path, name));
      }),
    ]);
    expect(overdrawn).toEqual([]);
  });
});

test("deciding leaves its base as it was, whether it accepts or refuses", () => {
  const watch = (state: ClusterState) => {
    const snapshot = snapshotOf(state);
    return () => expect(snapshotOf(state)).toEqual(snapshot);
  };
  forEveryStep(RUNS / 3, () => {}, watch);
});

/** With the keys in another order, as a store may return them. */
const throughJson = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value), (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).reverse()) : part,
  );

function shuffled(records: ClusterRecords, random: Random): ClusterRecords {
  return {
    cluster: records.cluster,
    nodes: random.shuffled(records.nodes),
    roles: random.shuffled(records.roles),
    reservations: random.shuffled(records.reservations),
    workloads: random.shuffled(records.workloads),
    tasks: random.shuffled(records.tasks),
  };
}

test("a state restored from its records has the same books, and takes the next edit alike", () => {
  forEveryStep(RUNS / 3, ({ commands, now, plan }) => {
    const records = throughJson(shuffled(recordsOf(plan.base), new Random(now)));
    const restored = runToEnd(restoreState(records));
    expect(snapshotOf(restored)).toEqual(snapshotOf(plan.base));
    const again = planFor(restored, commands, now) as Plan;
    expect(snapshotOf(again.state)).toEqual(snapshotOf(plan.state));
    expect(again.effects).toEqual(plan.effects);
    expect(again.changes.tasks.put).toHaveLength(plan.changes.tasks.put.length);
  });
});

test("a server that follows the changes has the same books, and takes the next edit alike", () => {
  let follower = blankState();
  forEveryStep(RUNS / 3, ({ commands, now, plan }) => {
    if (plan.base.cluster.revision === 0) follower = blankState();
    const expected = snapshotOf(plan.state);
    expect(snapshotOf((planFor(follower, commands, now) as Plan).state)).toEqual(expected);
    follower = runToEnd(applyChanges(follower, throughJson(plan.changes)));
    expect(snapshotOf(follower)).toEqual(expected);
  });
});
