/** All of openb's pods on its nodes, through the server, under two policies. */
import { apiPath } from "@/lib/model/paths";
import type { PolicyInput } from "@/lib/model/replay";
import type { ReplayResult } from "@/lib/views/api/replay";
import { openbFiles } from "./cluster-files";
import { atMost, medianOf, percentile, type Row } from "./measure";
import { CLUSTER, healthDuring, timed, upload, withServer } from "./served";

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

interface Run {
  readonly wallMs: number;
  readonly healthP99: number;
}

/** On a server of its own, so that no run finds the code warmed up by another. */
function runOnce(isProbed: boolean): Promise<Run> {
  const { nodes, workloads } = openbFiles();
  return withServer({}, async (server) => {
    await upload(server, { nodes });
    const body = new FormData();
    body.append("file", new Blob([workloads]), "pods.csv");
    body.append("roleColumn", "qos");
    body.append("policies", JSON.stringify(POLICIES));
    const replaying = timed(server.url + apiPath(CLUSTER, "replays"), { method: "POST", body });
    const healthP99 = percentile(isProbed ? await healthDuring(server, replaying) : [], 0.99);
    const { ms: wallMs, text } = await replaying;
    const { policies } = JSON.parse(text) as ReplayResult;
    if (policies.some(({ tasks, neverStarted }) => tasks - neverStarted !== PODS)) {
      throw new Error("The replay did not run every pod.");
    }
    return { wallMs, healthP99 };
  });
}

export async function* replay(): AsyncGenerator<Row> {
  const [alone, probed]: [Run[], Run[]] = [[], []];
  while (alone.length < RUNS) {
    alone.push(await runOnce(false));
    probed.push(await runOnce(true));
  }
  yield atMost("Replay all of openb under two policies", medianOf(alone, "wallMs"), 5_000);
  yield atMost("The same while health is probed", medianOf(probed, "wallMs"), 5_000);
  yield atMost("Health during that replay, p99", medianOf(probed, "healthP99"), 250);
}
