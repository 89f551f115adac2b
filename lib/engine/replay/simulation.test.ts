import { expect, test } from "vitest";
import { parseCommand } from "@/lib/model/parse";
import { type Job, policiesField, replaySchema } from "@/lib/model/replay";
import { STRATEGIES } from "@/lib/model/settings";
import { runToEnd } from "@/lib/model/steps";
import { clusterWith, START } from "../testing/cluster";
import {
  finish,
  guarantee,
  limit,
  node,
  nodes,
  reserve,
  settings,
  weight,
  work,
  workload,
} from "../testing/commands";
import { Random } from "../testing/random";
import { placementsOf, snapshotOf } from "../testing/snapshot";
import { drawJobs } from "./demand";
import { Replay } from "./replay";
import { Simulation, workloadNameOf } from "./simulation";

const drawn = (demand, seed) => runToEnd(drawJobs(replaySchema.parse({ demand }).demand!, seed));

/** The chance of waiting at all, with `servers` of them and `load` kept busy on average. */
function erlangC(servers, load) {
  let blocking = 1;
  for (let count = 1; count <= servers; count++)
    blocking = (load * blocking) / (count + load * blocking);
  return blocking / (1 - (load / servers) * (1 - blocking));
}

// Each tolerance is about three standard errors of a run this long.
test("random arrivals on four slots wait as the M/M/4 queue does", { timeout: 120_000 }, () => {
  const [servers, load, service, jobs] = [4, 2.4, 60_000, 40_000];
  const over = (jobs * service) / load / 1_000;
  const demand = drawn([{ role: "a", jobs, requests: { cpu: 1 }, over, duration: "1m" }], 1);
  const replay = new Replay(
    clusterWith(nodes(2, "2")).state,
    [{ name: "FIFO", changes: [] }],
    START,
  );
  const [{ recorder, end }] = runToEnd(replay.run(demand));
  const log = recorder.roles.get("a")!;
  const waits = log.waits.toSorted((one, two) => one - two);

  const chance = erlangC(servers, load);
  const meanIfWaiting = service / (servers - load);
  const near = (measured, theory, tolerance) =>
    expect(Math.abs(measured / theory - 1)).toBeLessThan(tolerance);
  expect(chance).toBeCloseTo(0.287, 3);
  expect(waits).toHaveLength(jobs);
  near(waits.filter((wait) => wait > 0).length / jobs, chance, 0.07);
  near(waits.reduce((sum, wait) => sum + wait) / jobs, chance * meanIfWaiting, 0.15);
  near(waits[0.95 * jobs], meanIfWaiting * Math.log(chance / 0.05), 0.15);
  near(log.waiting.mean(end), (chance * load) / (servers - load), 0.15);
  near(recorder.use.get("cpu")!.mean(end), load / servers, 0.02);
});

test("a seed gives the same jobs, and editing one stream leaves the other's", () => {
  const stream = { role: "a", jobs: 20, tasks: 2, requests: { cpu: 1 }, over: "1h", duration: 60 };
  const other = { ...stream, role: "b" };
  expect(drawn([stream, other], 7)).toEqual(drawn([stream, other], 7));
  expect(drawn([stream, other], 7)).not.toEqual(drawn([stream, other], 8));
  expect(drawn([{ ...stream, jobs: 5 }, other], 7).slice(5)).toEqual(
    drawn([stream, other], 7).slice(20),
  );
});

test("bursts are equal, and each fills the first tenth of its period", () => {
  const stream = { role: "a", jobs: 30, requests: {}, over: 300, bursts: 3, duration: 1 };
  const tenths = drawn([stream], 1).map(({ at }) => Math.floor(at / 10_000));
  expect(tenths).toEqual([0, 10, 20].flatMap((tenth) => Array(10).fill(tenth)));
});

const ROLES = ["a", "b/x", "b/y"];
const LAST_SECOND = 600;

function smallCase(seed) {
  const random = new Random(seed);
  const setUp = [
    settings({ strategy: random.pick(STRATEGIES), autoRebalance: random.chance(0.2) }),
    ...[1, 2, 3].map((at) => node(`n${at}`, `${random.between(3, 8)}/${random.between(4, 9)}`)),
    reserve("n1", "b", "2/1"),
    work("resident", "1/1", random.between(0, 3)),
  ];
  // Few enough that like jobs queue behind each other, among others of their role.
  const asks = Array.from({ length: 5 }, () => ({
    role: random.pick(ROLES),
    requests: { cpu: 1e6 * random.between(1, 4), memory: 1e3 * random.between(1, 3) },
  }));
  const jobs: Job[] = Array.from({ length: 45 }, () => ({
    at: 1_000 * random.pick([0, 10, random.between(0, 30)]),
    ask: random.pick(asks),
    durations: Array.from({ length: random.between(1, 3) }, () => 1_000 * random.between(1, 8)),
  })).sort((one, two) => one.at - two.at);
  const changes = [
    { at: 0, command: weight(random.pick(ROLES), 3) },
    { at: random.between(0, 20), command: limit("b", `${random.between(3, 8)}`, { force: true }) },
    { at: random.between(0, 30), command: guarantee("a", "4", { force: true }) },
  ];
  return { setUp, jobs, changes };
}

function runningIn(state) {
  const running = Object.entries(placementsOf(state)).filter(([, node]) => node !== null);
  return Object.fromEntries(running.map(([task, node]) => [task.trim(), node]));
}

/** The same story told without an event queue: a second at a time, by verified edits. */
function bySeconds({ setUp, jobs, changes }) {
  const cluster = clusterWith(setUp);
  const seen = new Map();
  for (let second = 0; second <= LAST_SECOND; second++) {
    cluster.now = START + 1_000 * second;
    const due = changes.filter(({ at }) => at === second).map(({ command }) => command);
    if (due.length > 0) cluster.apply(due);
    const batch = jobs.flatMap(({ at, ask: { role, requests }, durations }, job) => {
      const name = `job ${job}`;
      const size = { cpu: requests.cpu / 1e6, memory: requests.memory / 1e3 };
      if (at === 1_000 * second)
        return workload(name, { role, requests: size, replicas: durations.length });
      return cluster
        .tasks(name)
        .filter(
          ({ startedAt, index }) =>
            startedAt !== null &&
            firstStart(seen, `${name}#${index}`, second) + durations[index] / 1_000 === second,
        )
        .map(({ index }) => finish(name, index));
    });
    if (batch.length > 0) cluster.apply(batch);
    if (due.length + batch.length > 0) seen.set(second, runningIn(cluster.state));
  }
  return seen;
}

const firstStart = (seen, task, otherwise) =>
  [...seen].find(([, placed]) => placed[task])?.[0] ?? otherwise;

test.each(Array.from({ length: 20 }, (_, seed) => seed))(
  "case %i places every task as ordinary edits do, event by event",
  (seed) => {
    const story = smallCase(seed);
    const { state } = clusterWith(story.setUp);
    const before = snapshotOf(state);
    const [policy] = policiesField.parse([{ name: "p", changes: story.changes }]);
    const seen = new Map();
    const settled = (now, time) => seen.set(time / 1_000, runningIn(now));
    const witness = { arrived() {}, refused() {}, started() {}, settled };
    runToEnd(new Simulation(state, story.jobs, policy!, START, witness).run());
    expect(seen.size).toBeGreaterThan(20);
    expect(seen).toEqual(bySeconds(story));
    expect(snapshotOf(state)).toEqual(before);
  },
);

test("no real workload can have a job's name", () => {
  expect(() => parseCommand(workload(workloadNameOf(0)))).toThrow(
    "cannot start or end with a space",
  );
});
