import { describe, expect, test } from "vitest";
import { blankState, clusterWith, hoursIn, START } from "@/lib/engine/testing/cluster";
import {
  guarantee,
  limit,
  node,
  nodes,
  reserve,
  settings,
  weight,
  work,
} from "@/lib/engine/testing/commands";
import { LIMITS } from "@/lib/model/limits";
import { PRESETS } from "@/lib/model/replay";
import { runToEnd } from "@/lib/model/steps";
import { demoCommands } from "./demo";
import { orderOfFiles, orderOfJson, replaying, runReplay } from "./replays";

const replay = (state, body) => runToEnd(replaying(state, orderOfJson(body), START));

/** So many one-core tasks of a minute each, all at the start. */
const batch = (role, tasks, more = {}) => ({
  ...{ role, jobs: 1, tasks, requests: { cpu: 1 }, over: 0, duration: 60, variation: "fixed" },
  ...more,
});
const policy = (name, ...commands) => ({ name, changes: commands.map((command) => ({ command })) });
const fourCores = (...more) => clusterWith(nodes(1, "4"), more).state;

test("waits, time at the limit, shares and use are as worked out by hand", () => {
  const raised = policy("raised", limit("a", "2"));
  raised.changes.push({ at: "1m", command: limit("a", "4") });
  const result = replay(fourCores(), {
    demand: [batch("a", 8)],
    policies: [policy("fixed", limit("a", "2")), raised],
  });
  const [one, two] = result.policies;
  expect(result).toMatchObject({ jobs: 1, seconds: 240, step: 2 });
  expect(one.roles[0]).toMatchObject({
    waitP50: 60,
    waitP95: 180,
    waitMean: 90,
    timeAtLimit: 240,
    meanShare: 0.5,
    peakPending: 6,
  });
  expect(two).toMatchObject({ changedAt: [60], endedAt: 180, use: [{ mean: 0.666667, peak: 1 }] });
  expect(two.roles[0]).toMatchObject({ waitP50: 60, waitP95: 120, timeAtLimit: 120 });
  const eachMinute = (series) => [0, 30, 60, 90].map((at) => series[at]);
  expect(eachMinute(two.roles[0].share)).toEqual([0.5, 1, 0.5, 0]);
  expect(eachMinute(two.roles[0].limit)).toEqual([0.5, 1, 1, 1]);
  expect(eachMinute(two.roles[0].pending)).toEqual([6, 2, 0, 0]);
});

test("weights decide who goes first", () => {
  const { policies } = replay(fourCores(), {
    demand: [batch("a", 12), batch("b", 12)],
    policies: [policy("equal"), policy("weighted", weight("b", 3))],
  });
  const firstShares = policies.map(({ roles }) => roles.map(({ share }) => share[0]));
  expect(firstShares).toEqual([
    [0.5, 0.5],
    [0.25, 0.75],
  ]);
});

test("a long queue of like jobs is served in order", { timeout: 60_000 }, () => {
  const [trial] = replay(fourCores(), { demand: [batch("a", 1, { jobs: 20_000 })] }).policies;
  expect(trial).toMatchObject({ neverStarted: 0, waitP50: 2_499 * 60, endedAt: 5_000 * 60 });
});

test("an ancestor's limit counts, though what it leaves is only too little", () => {
  const demand = [batch("t/a", 2, { requests: { cpu: 2 } })];
  const [trial] = replay(fourCores(limit("t", "3")), { demand }).policies;
  expect(trial.roles[0]).toMatchObject({ timeAtLimit: 60, limit: Array(120).fill(null) });
});

test("tasks that never start are counted, and rank last in the percentiles", () => {
  const demand = [batch("a", 4), batch("a", 1, { requests: { cpu: 5 } })];
  expect(replay(fourCores(), { demand }).policies[0]).toMatchObject({
    tasks: 5,
    neverStarted: 1,
    waitP50: 0,
    waitP95: null,
    waitMean: 0,
  });
});

test("where pending tasks count, a job past the limit is refused alone", () => {
  const state = fourCores(settings({ quotaCountsPending: true }), limit("a", "3"));
  const [trial] = replay(state, { demand: [batch("a", 2), batch("a", 2), batch("a", 1)] }).policies;
  expect(trial).toMatchObject({ tasks: 5, neverStarted: 2, refused: 2 });
  expect(trial.roles[0].peakPending).toBe(0);
});

test("the cluster's own work stays unless it is cleared, on a mirror too", () => {
  const managed = fourCores(work("resident", "3"));
  const mirror = { platform: "mesos", at: START };
  const observed = { ...managed, cluster: { ...managed.cluster, mode: "observed", mirror } };
  for (const state of [managed, observed]) {
    const wait = (existing) =>
      replay(state, { demand: [batch("a", 4)], existing }).policies[0].waitP95;
    expect([wait(undefined), wait("clear")]).toEqual([180, 0]);
  }
});

test("a reservation lapses on the way", () => {
  const state = fourCores(reserve("n1", "b", "3", { expiresAt: hoursIn(1) }));
  const demand = [batch("a", 2, { duration: "2h" })];
  expect(replay(state, { demand }).policies[0].waitP95).toBe(3_600);
});

test("a refused change is named by its policy, time and field", () => {
  const greedy = { name: "greedy", changes: [{ at: "90s", command: guarantee("a", "9") }] };
  const body = { demand: [batch("a", 1)], policies: [policy("plain"), greedy] };
  expect(() => replay(fourCores(), body)).toThrow(
    expect.objectContaining({
      code: "over-guaranteed",
      message: expect.stringContaining('Under "greedy", at 1 min 30 s:'),
      place: { field: "policies.1.changes.0.command.guarantee.cpu" },
    }),
  );
});

test.each([
  [{}, "Give a demand or a preset"],
  [{ demand: [batch("a", 1, { over: "soon" })] }, "A length of time is written as"],
  [{ demand: [batch("a", 1_000, { jobs: 120 })] }, "past the limit of 100,000 tasks"],
  [{ preset: "spark", policies: [policy("p", node("n2", "1"))] }, "A policy is made of"],
  [{ preset: "spark", policies: [policy("p"), policy("p")] }, "different names"],
])("%j is refused", (body, message) => {
  expect(() => replay(fourCores(), body)).toThrow(message);
});

test("a job that breaks its role's rules is refused in plain words", () => {
  const state = fourCores({ type: "setRequestRules", role: "a", require: ["memory"] });
  expect(() => replay(state, { demand: [batch("a", 1)] })).toThrow(
    "Work of a must request memory, and a job of the replay requests none.",
  );
});

test("a bad file is refused by its line", () => {
  const file = { name: "log.csv", bytes: Buffer.from("arrival,duration,cpu\n0,soon,1\n") };
  expect(() => runToEnd(replaying(fourCores(), orderOfFiles([file], {}), START))).toThrow(
    /^log.csv, line 2: Column "duration": "soon" .* Nothing was replayed\.$/,
  );
});

describe("the presets", { timeout: 60_000 }, () => {
  const demo = clusterWith(demoCommands(START)).state;

  test("on the demo, weights order the Spark tiers, and a quota helps high at the others' cost", () => {
    const { policies } = replay(demo, { preset: "spark" });
    const [[high, low, medium], [quotedHigh, quotedLow]] = policies.map(({ roles }) => roles);
    expect(high.waitP50).toBeLessThan(medium.waitP50 / 2);
    expect(medium.waitP50).toBeLessThan(low.waitP50 / 2);
    expect(quotedHigh.waitMean).toBeLessThan(high.waitMean / 2);
    expect(quotedLow.waitP95).toBeGreaterThan(low.waitP95);
  });

  test("on the demo, hundreds of Jenkins agents wait at the limit until it is raised", () => {
    const result = replay(demo, { preset: "jenkins" });
    const [fixed, raised] = result.policies.map(({ roles }) => roles[0]);
    expect(fixed.tasks).toBe(800);
    expect(raised.timeAtLimit).toBeLessThan(fixed.timeAtLimit / 3);
    expect(raised.pending.slice(0, 25)).toEqual(fixed.pending.slice(0, 25));
    expect(Math.max(...raised.pending.slice(35))).toBe(0);
    expect(replay(demo, { preset: "jenkins" })).toEqual(result);
    expect(replay(demo, { preset: "jenkins", seed: 2 })).not.toEqual(result);
  });

  test.each([
    ["one small node", nodes(1, "1/512")],
    ["nodes without memory", nodes(3, "8")],
    ["many large nodes", nodes(200, "64/262144")],
  ])("on %s every task starts, and the second policy helps", (_, machines) => {
    for (const preset of PRESETS) {
      const [one, two] = replay(clusterWith(machines).state, { preset }).policies;
      expect([one.neverStarted, two.neverStarted]).toEqual([0, 0]);
      expect(two.roles[0].waitMean).toBeLessThan(one.roles[0].waitMean);
    }
  });

  test("without nodes nothing starts", () => {
    const [trial] = replay(blankState(), { preset: "jenkins" }).policies;
    expect(trial).toMatchObject({ neverStarted: trial.tasks, waitP50: null, use: [] });
  });
});

test("replays at once are limited, and a cancelled one gives up its place", async () => {
  const long = orderOfJson({ demand: [batch("a", 1, { jobs: 50_000, over: "100d" })] });
  const cancel = new AbortController();
  const start = (order, signal, onProgress?) =>
    runReplay(fourCores(), order, START, { signal, onProgress });
  const running = Array.from({ length: LIMITS.replaysAtOnce }, () => start(long, cancel.signal));
  await expect(start(long, cancel.signal)).rejects.toThrow("past the limit of 4 replays at once");
  cancel.abort();
  await Promise.all(running.map((one) => expect(one).rejects.toThrow("stopped before its end")));

  const told: number[] = [];
  const short = orderOfJson({ demand: [batch("a", 1, { jobs: 3_000, over: "10d" })] });
  await start(short, new AbortController().signal, (progress) => told.push(progress));
  expect(told.length).toBeGreaterThan(1);
  expect(told).toEqual([...new Set(told)].sort((one, two) => one - two));
});
