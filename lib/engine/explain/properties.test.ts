import { expect, test, vi } from "vitest";
import { parseCommand, parseOrRefuse } from "@/lib/model/parse";
import { runToEnd, unlessRefused } from "@/lib/model/steps";
import { explanationOf } from "@/lib/views/api/explanation";
import { fitOf, fitQuestionSchema } from "@/lib/views/api/fit";
import { decide, edit } from "../decide";
import { firstPending } from "../read";
import type { ClusterState } from "../state";
import { blankState, START } from "../testing/cluster";
import { applyBatch, emptyWorld } from "../testing/naive/model";
import { causesOf } from "../testing/naive/reasons";
import type { World } from "../testing/naive/world";
import { randomCommand, randomHabits } from "../testing/random-commands";
import { verify } from "../verify/plan";
import { diagnose } from "./diagnosis";

const RUNS = Number(process.env.APPORTION_PROPERTY_RUNS ?? 60);
const SEED = Number(process.env.APPORTION_PROPERTY_SEED ?? 1);
vi.setConfig({ testTimeout: RUNS * 5_000 });

/** The engine and the naive model after the same random commands, at two points of each run. */
function* clusters(runs: number): Generator<{ state: ClusterState; world: World; seed: number }> {
  for (let seed = SEED * 10_000; seed < SEED * 10_000 + runs; seed++) {
    const habits = randomHabits(seed);
    let [state, world] = [blankState(), emptyWorld()];
    for (let step = 1; step <= 40; step++) {
      const commands = [parseCommand(randomCommand(habits, seed * 100 + step, world, START))];
      const verdict = applyBatch(world, commands, START);
      if (verdict.accepted)
        [state, world] = [runToEnd(decide(state, commands, START)).state, verdict.world];
      if (step % 20 === 0) yield { state, world, seed };
    }
  }
}

const waitingIn = (state: ClusterState) =>
  state.workloads.values().filter(({ pending }) => pending > 0);
const apply = (state: ClusterState, inputs: readonly unknown[]) =>
  runToEnd(
    decide(
      state,
      inputs.map((input) => parseCommand(JSON.parse(JSON.stringify(input)))),
      START,
    ),
  );

test("a diagnosis that builds on an earlier one is the same as a new one", () => {
  let compared = 0;
  for (const { state, world, seed } of clusters(RUNS / 2)) {
    const task = waitingIn(state).map(firstPending)[0];
    if (!task) continue;
    const earlier = runToEnd(diagnose(state, task));
    for (let step = 0; step < 20; step++) {
      const command = parseCommand(randomCommand(randomHabits(seed), step, world, START));
      const draft = runToEnd(unlessRefused(() => edit(state, [command], START)))?.draft;
      const later = draft?.workloads.get(task.workload)?.slots[task.index];
      if (!draft || later?.node !== null) continue;
      const [built, fresh] = [earlier, undefined].map((from) => {
        const { causes, verdicts, eligible, breaches } = runToEnd(diagnose(draft, later, from));
        const plain = ({ node, failed, lacks, seat }: (typeof verdicts)[number]) =>
          JSON.stringify([node.record, failed, lacks, seat?.draws, seat?.guest]);
        return [causes, verdicts.map(plain).sort(), eligible.map(plain), breaches];
      });
      expect(built, `seed ${seed}, step ${step}`).toEqual(fresh);
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(RUNS);
});

test("every waiting workload has the causes that the naive model finds, each with its sentence", () => {
  const seen = new Set<string>();
  for (const { state, world, seed } of clusters(RUNS * 3)) {
    for (const task of world.tasks.filter(({ node }) => node === null)) {
      const asked = { workload: task.workload.name, index: task.index, fixes: false };
      const { causes, reasons } = runToEnd(explanationOf(state, asked, START));
      const naive = causesOf(world, task);
      const others = causes.filter((cause) => cause !== "guarantee-held");
      expect(others, `seed ${seed}, ${asked.workload}`).toEqual(naive.causes);
      if (!naive.fits || !others.includes("quota-limit")) {
        expect(others.length < causes.length, `seed ${seed}`).toBe(naive.isHeld);
      }
      expect(causes).not.toEqual([]);
      expect([...new Set(reasons.map(({ code }) => code))], `seed ${seed}`).toEqual(causes);
      for (const { message } of reasons)
        expect(message, `seed ${seed}`).not.toMatch(
          /undefined|NaN|Infinity| {2}| [.,]|Needs nothing/,
        );
      causes.forEach((cause) => seen.add(cause));
    }
  }
  expect(seen.size).toBe(7);
});

test("every waiting workload has a fix, and every fix starts it", () => {
  const unfixed: string[] = [];
  for (const { state, seed } of clusters(RUNS)) {
    for (const { record, running } of waitingIn(state)) {
      const { fixes } = runToEnd(
        explanationOf(state, { workload: record.name, fixes: true }, START),
      );
      if (fixes.length === 0) unfixed.push(`seed ${seed}, ${record.name}`);
      for (const { commands, starts, effects } of fixes) {
        const plan = apply(state, commands);
        expect(runToEnd(verify(plan))).toEqual([]);
        expect(plan.effects).toEqual(effects);
        expect(plan.effects.started.map(({ workload }) => workload)).toContain(record.name);
        expect(plan.state.workloads.get(record.name)!.running).toBe(running + starts);
        expect(starts).toBeGreaterThan(0);
      }
    }
  }
  expect(unfixed).toEqual([]);
});

test("the count that fits is the count that then runs", () => {
  for (const { state, seed } of clusters(RUNS)) {
    for (const { record, running, pending } of state.workloads.values()) {
      if (record.replicas === "everyNode" || record.partitions || pending > 0) continue;
      const question = parseOrRefuse(fitQuestionSchema, { workload: record.name, count: 7 });
      const { fit, quotaAllows = 7, nodesAllow, next } = runToEnd(fitOf(state, question, START));
      const gained = (more: number) =>
        apply(state, [
          { type: "scaleWorkload", workload: record.name, replicas: running + more },
        ]).state.workloads.get(record.name)!.running - running;
      // A limit that counts pending tasks refuses the whole, and the domain rules depend on the count.
      if (!state.cluster.settings.quotaCountsPending) expect(gained(7), `seed ${seed}`).toBe(fit);
      // A first task that is a primary is unlike the rest, and may be the one that waits.
      const isUneven = record.apart === "domains" || (record.primaryRequests && running === 0);
      if (!isUneven) expect(gained(fit), `seed ${seed}`).toBe(fit);
      expect(Math.min(quotaAllows, nodesAllow)).toBeGreaterThanOrEqual(fit);
      expect(Boolean(next?.code), `seed ${seed}`).toBe(fit < 7);
    }
  }
});
