import { expect, test, vi } from "vitest";
import type { CommandInput } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import { GOALS, type Move, REPAIRS } from "@/lib/model/rebalancing";
import { runToEnd } from "@/lib/model/steps";
import { recordsOf, restoreState } from "../records";
import { TestCluster } from "../testing/cluster";
import { node, settings, work } from "../testing/commands";
import { applyBatch, emptyWorld, placementsIn } from "../testing/naive/model";
import { placeAll, seatOn, sit } from "../testing/naive/place";
import { mayStart, rulesBroken } from "../testing/naive/rules";
import * as total from "../testing/naive/totals";
import { sendBack } from "../testing/naive/workloads";
import { pathTo, requestsOf, sum, type Task, type World } from "../testing/naive/world";
import { Random } from "../testing/random";
import { randomCommand, randomHabits } from "../testing/random-commands";
import { placementsOf, snapshotOf } from "../testing/snapshot";
import { retakeCensus, returnCensus, takeCensus } from "./census";

const RUNS = Number(process.env.APPORTION_PROPERTY_RUNS ?? 60);
const SEED = Number(process.env.APPORTION_PROPERTY_SEED ?? 1);
vi.setConfig({ testTimeout: RUNS * 5_000 });

/** The engine and the naive model, after the same random edits. */
class Twins {
  readonly cluster = new TestCluster();
  world = emptyWorld();
  readonly random: Random;
  private readonly habits;

  constructor(seed: number) {
    this.random = new Random(seed);
    this.habits = randomHabits(seed);
  }

  apply(input: CommandInput) {
    const verdict = applyBatch(this.world, [parseCommand(input)], this.cluster.now);
    if (!verdict.accepted) return;
    this.cluster.apply(input);
    this.world = verdict.world;
  }

  edit(times: number) {
    const { random, habits, cluster } = this;
    for (let done = 0; done < times; done++) {
      this.apply(randomCommand(habits, random.between(0, 2 ** 30), this.world, cluster.now));
    }
    const { metrics } = this.world.settings;
    const defragment = random.chance(0.2);
    this.apply(
      settings({
        preventTransientOvercommit: random.chance(0.2),
        allowRepairsDuringUpgrade: random.chance(0.5),
        metrics: { ...metrics, cpu: { ...metrics.cpu, defragment } },
      }),
    );
  }

  someRebalance() {
    const { random } = this;
    return {
      type: "rebalance" as const,
      goal: random.pick(GOALS),
      ...(random.chance(0.2) && { maxMoves: random.between(0, 3) }),
      ...(random.chance(0.2) && { resources: [random.pick(["cpu", "memory"])] }),
    };
  }
}

function forEveryCluster(runs: number, check: (twins: Twins, label: string) => void) {
  for (let run = 0; run < runs; run++) {
    const twins = new Twins(SEED * 1_000_003 + run);
    for (let round = 0; round < 4; round++) {
      twins.edit(12);
      check(twins, `run ${run}, round ${round}`);
    }
  }
}

function slacks(world: World, task: Task) {
  const limited = world.settings.quotaCountsPending ? [] : pathTo(task.workload.role);
  return Object.keys(requestsOf(task)).flatMap((name) => [
    sum(total.activeNodes(world).map((node) => total.unreservedFree(world, node, name))) -
      total.owedToChildren(world, "", name),
    ...limited.flatMap((role) => {
      const left = total.limit(world, role, name) - total.consumed(world, role, name);
      return [left, left - total.owedToChildren(world, role, name)];
    }),
  ]);
}

const nodeNamed = (world: World, name: string | null) =>
  world.nodes.find((node) => node.name === name)!;

const crowded = (world: World) =>
  world.tasks.filter((one) => one.node && rulesBroken(world, one, nodeNamed(world, one.node)).hard);

/** Makes the moves one at a time, and returns the rules that any of them breaks. */
function replay(world: World, moves: readonly Move[]) {
  const { allowRepairsDuringUpgrade, preventTransientOvercommit } = world.settings;
  // The cluster as it would be if no task had yet left its node.
  const overlapping = structuredClone(world);
  return moves.flatMap((move) => {
    const task = world.tasks.find(
      (t) => t.workload.name === move.workload && t.index === move.index,
    )!;
    const node = nodeNamed(world, move.to);
    const isRepair = (REPAIRS as readonly string[]).includes(move.reason);
    const [origin, before, wereCrowded] = [task.node, slacks(world, task), crowded(world)];
    sendBack(world, task);
    const seat = seatOn(world, task, node, move.reason !== "balance");
    const broken = rulesBroken(world, task, node);
    sit(task, seat);
    overlapping.tasks.push({ ...task, draws: [] });
    const after = slacks(world, task);
    const kept = {
      origin: origin === move.from && origin !== move.to,
      active: node.state === "active",
      cordon: isRepair || nodeNamed(world, origin).state === "active",
      everyNode: task.pinnedTo === null,
      eligible: mayStart(task.workload, node),
      fit: seat.fits,
      domains: !broken.hard && (isRepair || !broken.soft),
      siblings: crowded(world).length <= wereCrowded.length,
      quota: after.every((slack, at) => slack >= 0 || slack >= before[at]!),
      upgrade: !task.workload.upgrading || (isRepair && allowRepairsDuringUpgrade),
      overlap:
        !preventTransientOvercommit ||
        Object.keys(requestsOf(task)).every(
          (name) =>
            total.charge(task, name) === 0 ||
            total.charges(total.tasksOn(overlapping, node.name), name) <=
              total.ceiling(world, node, name, true),
        ),
    };
    return Object.entries(kept).flatMap(([rule, holds]) => (holds ? [] : [{ rule, ...move }]));
  });
}

test("every listed move keeps every rule, made one at a time on the naive model", () => {
  const reasons = new Set<string>();
  forEveryCluster(RUNS, (twins, label) => {
    const command = twins.someRebalance();
    const { moves, state } = twins.cluster.apply(command);
    expect(moves.length, label).toBeLessThanOrEqual(command.maxMoves ?? Infinity);
    expect(replay(twins.world, moves), label).toEqual([]);
    placeAll(twins.world);
    expect(placementsOf(state), label).toEqual(placementsIn(twins.world));
    // Moves that were tried and taken back have left no trace in the books.
    expect(snapshotOf(runToEnd(restoreState(recordsOf(state)))), label).toEqual(snapshotOf(state));
    for (const { reason } of moves) reasons.add(reason);
  });
  expect([...reasons]).toEqual(expect.arrayContaining([...GOALS, "overfull", "same-node"]));
});

test("the moves owe nothing to the state's history, and a second rebalance has none", () => {
  forEveryCluster(RUNS / 2, (twins, label) => {
    const command = twins.someRebalance();
    const { state } = twins.cluster;
    const { nodes, workloads, tasks, ...rest } = structuredClone(recordsOf(state));
    const shuffled = {
      nodes: twins.random.shuffled(nodes),
      workloads: twins.random.shuffled(workloads),
      tasks: twins.random.shuffled(tasks),
    };
    const restored = new TestCluster();
    restored.state = runToEnd(restoreState({ ...rest, ...shuffled }));
    const { moves, effects, rebalancings } = restored.apply(command);
    expect(moves, label).toEqual(twins.cluster.preview(command).moves);

    const wasBound =
      rebalancings[0]?.report?.stoppedBy || state.cluster.settings.preventTransientOvercommit;
    if (wasBound || effects.started.length > 0) return;
    expect(restored.preview(command).moves, label).toEqual([]);
  });
});

test("rebalancing by itself comes to rest", () => {
  forEveryCluster(RUNS / 3, ({ cluster: { state } }, label) => {
    const cluster = new TestCluster();
    cluster.state = state;
    const edit = () => cluster.apply(settings({ autoRebalance: true }));
    // Each may start waiting work, or with transient overcommit prevented, use room that the last freed.
    for (let edits = 0; edits < 5; edits++) edit();
    expect(edit().changes.tasks.put, label).toEqual([]);
  });
});

test("the census that is handed on is the one that would be taken afresh", () => {
  let handedOn = 0;
  forEveryCluster(RUNS / 3, ({ cluster, random }, label) => {
    const byItself = settings({ autoRebalance: true, quotaCountsPending: false });
    const extra = random.pick([work("extra", "1", 3), node("a new node", "4")]);
    const other = cluster.preview(byItself, extra).state;
    const { state } = cluster.preview(byItself);
    const asked = random.pick([other, cluster.state]);
    const kept = runToEnd(retakeCensus(state));
    expect(kept, label).toEqual(runToEnd(takeCensus(state)));
    returnCensus(state, kept);
    const next = runToEnd(retakeCensus(asked));
    expect(next, label).toEqual(runToEnd(takeCensus(asked)));
    if (next === kept) handedOn++;
  });
  expect(handedOn).toBeGreaterThan(0);
});
