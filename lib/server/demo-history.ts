/** The demo's past week: its Spark jobs and Jenkins agents, come and gone through the replay engine. */
import { decide } from "@/lib/engine/decide";
import { drawJobs } from "@/lib/engine/replay/demand";
import { Simulation } from "@/lib/engine/replay/simulation";
import { sampleOf } from "@/lib/engine/sample";
import type { ClusterState } from "@/lib/engine/state";
import { bucketOf, Buckets, type HistoryRow } from "@/lib/model/history";
import { parseCommand, parseOrRefuse } from "@/lib/model/parse";
import { type StreamInput, streamSchema } from "@/lib/model/replay";
import { lineageOf, ROOT_ROLE } from "@/lib/model/role-path";
import { DAY, HOUR, MINUTE } from "@/lib/model/spans";
import type { Steps } from "@/lib/model/steps";
import { binOf } from "@/lib/model/waits";
import type { Store } from "@/lib/store/store";
import { breathing } from "./breathe";

const WEEK = 7 * DAY;
const SEED = 1;
const TIERS = ["low", "medium", "high"];
const REPLACED = ["jenkins-agent", ...TIERS.map((tier) => `spark-${tier}`)];

const DEMAND: readonly StreamInput[] = [
  ...TIERS.map((tier) => ({
    role: `analytics/${tier}`,
    jobs: 36,
    tasks: 12,
    requests: { cpu: 4, memory: "16GiB" },
    duration: "7h",
  })),
  { role: "ci/jenkins", jobs: 50, tasks: 2, requests: { cpu: 4, memory: "8GiB" }, duration: "6h" },
  {
    role: "ci/jenkins",
    jobs: 49,
    tasks: 2,
    requests: { cpu: 4, memory: "8GiB" },
    duration: "2h",
    bursts: 7,
  },
].map((stream) => ({ ...stream, over: "168h", variation: "fixed" }));

/** In minutes: as often as the finest buckets that are still kept, at that age, need. */
function stepAt(age: number): number {
  return age > 2 * DAY + HOUR ? 60 : age > 3 * HOUR + 10 * MINUTE ? 10 : 1;
}

function* simulateWeek(demo: ClusterState, now: number): Steps<HistoryRow[]> {
  const first = bucketOf(Math.floor((now - WEEK) / MINUTE), 60);
  const origin = first * MINUTE;
  const removals = REPLACED.map((workload) => parseCommand({ type: "removeWorkload", workload }));
  const { state: stage } = yield* decide(demo, removals, origin);
  const jobs = yield* drawJobs(
    DEMAND.map((stream) => parseOrRefuse(streamSchema, stream)),
    SEED,
  );
  const buckets = new Buckets();
  const states = [{ from: origin, state: stage }];
  yield* new Simulation(
    stage,
    jobs.sort((one, two) => one.at - two.at),
    { name: "", changes: [] },
    origin,
    {
      arrived() {},
      refused() {},
      started({ at, ask }, _task, time) {
        const tally = { use: {}, waits: { [binOf(time - at)]: 1 } };
        const minute = Math.floor((origin + time) / MINUTE);
        if (minute < Math.floor(now / MINUTE))
          for (const role of lineageOf(ask.role)) buckets.add(minute, role, tally, now);
      },
      settled: (state, time) => void states.push({ from: origin + time, state }),
    },
  ).run();

  for (let minute = first, step = 0; minute < Math.floor(now / MINUTE); minute += step) {
    step = stepAt(now - minute * MINUTE);
    const { state = stage } = states.findLast(({ from }) => from <= minute * MINUTE) ?? {};
    for (const [role, tally] of yield* sampleOf(state, step)) {
      buckets.add(minute, role, role === ROOT_ROLE ? { ...tally, simulated: true } : tally, now);
    }
  }
  return buckets.rows();
}

export async function seedHistory(store: Store, demo: ClusterState, now: number): Promise<void> {
  const rows = await breathing(simulateWeek(demo, now));
  const mark = { minute: Math.floor(now / MINUTE) - 1, revision: demo.cluster.revision };
  await store.addHistory(demo.cluster, { since: undefined, mark, rows });
}
