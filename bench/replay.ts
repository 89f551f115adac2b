/** All of openb's pods on its nodes, through the server, under two policies. */
import { apiPath } from "@/lib/model/paths";
import type { PolicyInput } from "@/lib/model/replay";
import type { ReplayResult } from "@/lib/views/api/replay";
import { openbFiles } from "./cluster-files";
import { atMost, ms, percentile, type Row } from "./measure";
import { CLUSTER, healthDuring, cpuSecondsOf, timed, upload, withServer } from "./served";

const RUNS = 3;
const PODS = 8_152;

/** The cluster has room for every pod at its own time, so only a limit makes a queue. */
const POLICIES: PolicyInput[] = [
  { name: "As it is" },
  {
    name: "LS capped",
    changes: [{ command: { type: "setQuota", role: "LS", limit: { gpu: 32 } } }],
  },
];

/** On a server of its own, so that no run finds the code warmed up by another. */
function runOnce(): Promise<{ wallMs: number; cpuMs: number; healthP99: number }> {
  const { nodes, workloads } = openbFiles();
  return withServer({}, async (server) => {
    await upload(server, { nodes });
    const body = new FormData();
    body.append("file", new Blob([workloads]), "pods.csv");
    body.append("roleColumn", "qos");
    body.append("policies", JSON.stringify(POLICIES));
    const cpuBefore = cpuSecondsOf(server.pid);
    const replaying = timed(server.url + apiPath(CLUSTER, "replays"), { method: "POST", body });
    const healthP99 = percentile(await healthDuring(server, replaying), 0.99);
    const cpuMs = 1_000 * (cpuSecondsOf(server.pid) - cpuBefore);
    const { ms: wallMs, text } = await replaying;
    const { policies } = JSON.parse(text) as ReplayResult;
    if (policies.some(({ tasks, neverStarted }) => tasks - neverStarted !== PODS)) {
      throw new Error("The replay did not run every pod.");
    }
    return { wallMs, cpuMs, healthP99 };
  });
}

export async function* replay(): AsyncGenerator<Row> {
  const runs: Awaited<ReturnType<typeof runOnce>>[] = [];
  while (runs.length < RUNS) runs.push(await runOnce());
  const median = (figure: keyof (typeof runs)[number]): number =>
    percentile(
      runs.map((run) => run[figure]),
      0.5,
    );
  yield atMost("Replay all of openb under two policies", median("wallMs"), 5_000);
  yield {
    measure: "The server's CPU time for that, health probes included",
    result: ms(median("cpuMs")),
  };
  yield atMost("Health during that replay, p99", median("healthP99"), 250);
}
