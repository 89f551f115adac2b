/** A year of history for 1,000 roles: its size, and how soon it is drawn. */
import { statSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { sampleOf } from "@/lib/engine/sample";
import type { ClusterState } from "@/lib/engine/state";
import { Random } from "@/lib/engine/testing/random";
import { formatNumber } from "@/lib/model/format";
import { bucketOf, Buckets, type Tally, TIERS } from "@/lib/model/history";
import { apiPath, clusterPath } from "@/lib/model/paths";
import { DAY, MINUTE } from "@/lib/model/spans";
import { runToEnd } from "@/lib/model/steps";
import { sampleCluster } from "@/lib/server/sampler";
import { Service } from "@/lib/server/service";
import { openStore } from "@/lib/store/open";
import { SQLITE_FILE } from "@/lib/store/sqlite";
import type { Store } from "@/lib/store/store";
import { PERIOD_NAMES } from "@/lib/views/api/history";
import { filesOf } from "./cluster-files";
import { largeCluster } from "./large-cluster";
import { atMost, ms, type Row } from "./measure";
import { CLUSTER, p95Of, timed, upload, withServer } from "./served";

const YEAR = 365 * DAY;

/** Writes every bucket that a year would leave. Each role has waits in one bin for each doubling of the span. */
async function fillYear(store: Store, state: ClusterState, now: number): Promise<void> {
  const minute = Math.floor(now / MINUTE) - 1;
  for (const { span, keptFor } of TIERS) {
    const waits = Object.fromEntries(
      Array.from({ length: 2 * Math.ceil(Math.log2(span + 1)) }, (_, bin) => [20 + bin, span]),
    );
    const buckets = new Buckets();
    for (const [role, tally] of runToEnd(sampleOf(state, span)))
      buckets.add(minute, role, { ...tally, waits } satisfies Tally, now);
    const last = buckets.rows().filter((row) => row.span === span);
    for (
      let start = bucketOf(minute, span);
      start * MINUTE >= now - Math.min(keptFor, YEAR);
      start -= span
    ) {
      const [since, mark] = [
        await store.historyMark(CLUSTER),
        { minute, revision: state.cluster.revision },
      ];
      await store.addHistory(state.cluster, {
        since,
        mark,
        rows: last.map((row) => ({ ...row, start })),
      });
    }
  }
}

export async function* history(): AsyncGenerator<Row> {
  const dataDir = await mkdtemp(path.join(tmpdir(), "apportion-history-"));
  const [env, size] = [
    { APPORTION_DATA_DIR: dataDir },
    (): number => statSync(path.join(dataDir, SQLITE_FILE)).size / 1e6,
  ];
  try {
    await withServer(env, (server) => upload(server, filesOf(largeCluster({ contended: true }))));
    await (await openStore({ dataDir })).close();
    const [before, store] = [size(), await openStore({ dataDir })];
    const state = await new Service(store).get(CLUSTER);
    await fillYear(store, state, Date.now());
    const start = performance.now();
    await sampleCluster(store, state, Date.now());
    yield {
      measure: "Taking and storing one sample, large contended",
      result: ms(performance.now() - start),
    };
    await store.close();
    const grown = size() - before;
    yield {
      measure: `A year of history for ${formatNumber(state.roles.size - 1)} roles`,
      result: `${formatNumber(grown, 0)} MB`,
      target: "500 MB",
      met: grown <= 500,
    };

    const [random, roles] = [new Random(1), state.roles.values().map((role) => role.path)];
    yield* await withServer(env, async ({ url }): Promise<Row[]> => {
      const slowest = async (pathFor: (period: string) => string): Promise<number> => {
        const times = [];
        for (const period of PERIOD_NAMES)
          times.push(await p95Of(async () => (await timed(url + pathFor(period))).ms));
        return Math.max(...times);
      };
      return [
        atMost(
          "A role's chart, in the slowest period, p95",
          await slowest((period) =>
            apiPath(CLUSTER, "history", { period, role: random.pick(roles) }),
          ),
          200,
        ),
        atMost(
          "The Overview with its charts, likewise",
          await slowest((period) => clusterPath(CLUSTER, [], { period })),
          200,
        ),
        {
          measure: "A year's report of every role",
          result: ms((await timed(url + apiPath(CLUSTER, "report", { period: "1y" }))).ms),
        },
      ];
    });
  } finally {
    await rm(dataDir, { recursive: true });
  }
}
