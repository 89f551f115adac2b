/** What rebalancing by itself adds to a small edit, timed as the other edits are. */
import type { TestServer } from "@/e2e/testing/server";
import { Random } from "@/lib/engine/testing/random";
import { filesOf } from "./cluster-files";
import { type LargeCluster, largeCluster, smallEdits } from "./large-cluster";
import { atMost, ms, percentile, type Row, variant } from "./measure";
import { edit, SAMPLES, upload, withServer } from "./served";

async function timeEdits(
  server: TestServer,
  cluster: LargeCluster,
  defragment: boolean,
): Promise<number[]> {
  await upload(server, filesOf(cluster));
  const metrics = { cpu: { defragment }, memory: { defragment }, gpu: { defragment } };
  await edit(server, { type: "updateSettings", settings: { autoRebalance: true, metrics } });
  const edits = Object.values(smallEdits(cluster, new Random(1)));
  const times: number[] = [];
  for (let round = 0; times.length < SAMPLES; round++) {
    for (const commandAt of edits) times.push(await edit(server, commandAt(round)));
  }
  return times;
}

export async function* automatic(): AsyncGenerator<Row> {
  for (const contended of [false, true]) {
    const cluster = largeCluster({ contended });
    for (const defragment of [false, true]) {
      const times = await withServer({}, (server) => timeEdits(server, cluster, defragment));
      const name = `Small edit on ${variant(contended)}, ${defragment ? "packing" : "balancing"} by itself`;
      const row = atMost(name, percentile(times, 0.95), 50);
      yield { ...row, result: `p95 ${row.result}, median ${ms(percentile(times, 0.5))}` };
    }
  }
}
