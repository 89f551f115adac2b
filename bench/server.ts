/** The whole server under the large cluster: import, pages, edits and restart. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestServer } from "@/e2e/testing/server";
import { Random } from "@/lib/engine/testing/random";
import { formatNumber } from "@/lib/model/format";
import { apiPath, clusterPath } from "@/lib/model/paths";
import { filesOf } from "./cluster-files";
import { type LargeCluster, largeCluster, smallEdits } from "./large-cluster";
import { atMost, ms, percentile, type Row, variant } from "./measure";
import {
  CLUSTER,
  edit,
  healthDuring,
  p95Of,
  peakMibOf,
  SAMPLES,
  timed,
  upload,
  withServer,
} from "./served";

const PAGES = [
  "",
  "findings",
  "nodes",
  "nodes?sort=-limits.cpu&group=faultDomain",
  "nodes/node-00007",
  "roles",
  "roles/division-00%2Fteam-1",
  "shares",
  "reservations",
  "workloads",
  "workloads?sort=-pending&page=20",
  "workloads/workload-000007",
  "activity",
  "import",
];
const LISTS = [
  "nodes",
  "roles",
  "shares",
  "reservations",
  "workloads",
  "tasks",
  "findings",
  "audit",
];
const READS = [
  ...PAGES.map((page) => ({
    name: `page /${page}`,
    path: `${clusterPath(CLUSTER)}${page && "/"}${page}`,
  })),
  ...LISTS.map((list) => ({ name: `list /${list}`, path: apiPath(CLUSTER, list) })),
];

interface Run {
  readonly importMs: number;
  /** Over that of the idle server. */
  readonly importMib: number;
  readonly healthP99: number;
  readonly reads: ReadonlyMap<string, number>;
  readonly edits: ReadonlyMap<string, number>;
  readonly restartMs: number;
  readonly restartMib: number;
}

async function timeEdits(server: TestServer, cluster: LargeCluster): Promise<Run["edits"]> {
  const edits = new Map<string, number>();
  for (const [name, commandAt] of Object.entries(smallEdits(cluster, new Random(1)))) {
    edits.set(`${name}, dry run`, await p95Of((at) => edit(server, commandAt(at + SAMPLES), true)));
    edits.set(name, await p95Of((at) => edit(server, commandAt(at + SAMPLES))));
  }
  return edits;
}

/** Each read follows an edit of its own, so that none is served from what the one before worked out. */
async function timeReads(server: TestServer, cluster: LargeCluster): Promise<Run["reads"]> {
  const reads = new Map<string, number>();
  const workload = cluster.workloads[0]?.name ?? "";
  for (const { name, path } of READS) {
    const sample = async (at: number): Promise<number> => {
      await edit(server, { type: "scaleWorkload", workload, replicas: 1 + (at % 2) });
      return (await timed(server.url + path)).ms;
    };
    reads.set(name, await p95Of(sample));
  }
  return reads;
}

async function run(cluster: LargeCluster, databaseUrl: string | undefined): Promise<Run> {
  const dataDir = await mkdtemp(join(tmpdir(), "apportion-bench-"));
  const env = { APPORTION_DATA_DIR: dataDir, DATABASE_URL: databaseUrl ?? "" };
  try {
    const served = await withServer(env, async (server) => {
      const [files, idleMib] = [filesOf(cluster), peakMibOf(server.pid)];
      const importing = upload(server, files);
      const healthP99 = percentile(await healthDuring(server, importing), 0.99);
      const [importMs, importMib] = [(await importing).ms, peakMibOf(server.pid) - idleMib];
      return {
        importMs,
        importMib,
        healthP99,
        edits: await timeEdits(server, cluster),
        reads: await timeReads(server, cluster),
      };
    });
    const start = performance.now();
    return await withServer(env, async (server) => {
      await timed(server.url + clusterPath(CLUSTER));
      return { ...served, restartMs: performance.now() - start, restartMib: peakMibOf(server.pid) };
    });
  } finally {
    await rm(dataDir, { recursive: true, force: true });
  }
}

function slowest(times: ReadonlyMap<string, number>): [name: string, p95: number] {
  return [...times].sort((one, two) => two[1] - one[1])[0] ?? ["", NaN];
}

function* rowsOf(name: string, large: Run, tenth: Run, everyRow: boolean): Generator<Row> {
  yield atMost(`Import of ${name} as CSV, until settled`, large.importMs, 10_000);
  const [time, memory] = [large.importMs / tenth.importMs, large.importMib / tenth.importMib];
  yield {
    measure: "That import, against one a tenth the size",
    result: `${formatNumber(time, 1)} times the time, ${formatNumber(memory, 1)} times the memory (${formatNumber(large.importMib)} MiB)`,
    target: "15 times",
    met: time <= 15 && memory <= 15,
  };
  yield atMost("Health during that import, p99", large.healthP99, 250);

  for (const [read, p95] of large.reads) {
    const growth = p95 / (tenth.reads.get(read) ?? NaN);
    const met = p95 <= 200 && (p95 <= 100 || growth <= 3);
    const isSlowest = read === slowest(large.reads)[0];
    if (met && !isSlowest && !everyRow) continue;
    yield {
      measure: `${isSlowest ? "Slowest read" : "Read"} right after an edit, p95: ${read}`,
      result: `${ms(p95)}, ${formatNumber(growth, 1)} times a tenth's`,
      target: "200 ms; over 100 ms, 3 times",
      met,
    };
  }
  for (const [kind, p95] of large.edits) {
    const isSlowest = kind === slowest(large.edits)[0];
    if (isSlowest || everyRow || p95 > 50)
      yield atMost(`${isSlowest ? "Slowest edit" : "Edit"}, p95: ${kind}`, p95, 50);
  }
  yield atMost("Restart, to the first page", large.restartMs, 5_000);
  const resident = large.restartMib * 2 ** 20;
  yield {
    measure: "Peak resident memory by then",
    result: `${formatNumber(resident / 1e6)} MB`,
    target: "1,000 MB",
    met: resident < 1e9,
  };
}

export interface ServerOptions {
  /** Gives an empty PostgreSQL database. Without it, the server uses SQLite. */
  readonly newDatabase?: () => Promise<string>;
  /** Otherwise only the slowest read and edit are listed, and any that miss. */
  readonly everyRow: boolean;
}

export async function* server({ newDatabase, everyRow }: ServerOptions): AsyncGenerator<Row> {
  for (const contended of [false, true]) {
    const large = await run(largeCluster({ contended }), await newDatabase?.());
    const tenth = await run(largeCluster({ contended, scale: 0.1 }), await newDatabase?.());
    yield* rowsOf(variant(contended), large, tenth, everyRow);
  }
}
