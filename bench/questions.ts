/** What the large cluster's server answers without changing: previews, explanations and drafts. */
import type { TestServer } from "@/e2e/testing/server";
import { Random } from "@/lib/engine/testing/random";
import type { CommandInput } from "@/lib/model/commands";
import { formatNumber } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import type { Explanation } from "@/lib/views/api/explanation";
import type { WorkloadItem } from "@/lib/views/api/schemas";
import { filesOf } from "./cluster-files";
import { type LargeCluster, largeCluster, smallEdits } from "./large-cluster";
import { atMost, percentile, type Row, variant } from "./measure";
import { CLUSTER, edit, healthDuring, p95Of, SAMPLES, timed, upload, withServer } from "./served";

const LOSSES = 5;

async function preview(server: TestServer, commands: readonly CommandInput[]): Promise<number> {
  const path = apiPath(CLUSTER, "changes", { dryRun: "true", impact: "true" });
  return (await timed(server.url + path, { method: "POST", body: JSON.stringify({ commands }) }))
    .ms;
}

/** Where nothing waits, work is added that does: too large for any node, or past a limit. */
async function waitingWorkloads(server: TestServer, contended: boolean): Promise<string[]> {
  if (!contended) {
    await edit(server, { type: "setQuota", role: "capped", limit: { cpu: 4 } });
    await edit(server, {
      type: "putWorkload",
      name: "capped",
      role: "capped",
      replicas: 5,
      requests: { cpu: 2 },
    });
    await edit(server, { type: "putWorkload", name: "huge", requests: { cpu: 1_000 } });
  }
  const { text } = await timed(
    server.url + apiPath(CLUSTER, "workloads", { status: "pending", limit: 1_000 }),
  );
  return (JSON.parse(text) as { items: WorkloadItem[] }).items.map(({ name }) => name);
}

async function* ask(
  server: TestServer,
  cluster: LargeCluster,
  contended: boolean,
): AsyncGenerator<Row> {
  const [name, random] = [variant(contended), new Random(1)];
  await upload(server, filesOf(cluster));
  const edits = Object.values(smallEdits(cluster, random));
  const previews = await p95Of((at) => preview(server, [random.pick(edits)(at)]));
  yield atMost(`A form's preview, ${name}, p95`, previews, 100);

  const waiting = await waitingWorkloads(server, contended);
  let fixed = 0;
  const explaining = p95Of(async () => {
    const { ms, text } = await timed(
      server.url + apiPath(CLUSTER, "explain", { workload: random.pick(waiting) }),
    );
    fixed += Math.sign((JSON.parse(text) as Explanation).fixes.length);
    return ms;
  });
  const health = await healthDuring(server, explaining);
  const row = atMost(`An explanation with fixes, ${name}, p95`, await explaining, 300);
  yield { ...row, result: `${row.result}; ${formatNumber(fixed)} of ${SAMPLES} with a fix` };

  const losses: number[] = [];
  for (let round = 0; round < LOSSES; round++) {
    const lost = cluster.nodes.filter((_, at) => at % 10 === round);
    const losing = preview(
      server,
      lost.map((node) => ({ type: "setNodeState", node: node.name, state: "down" })),
    );
    health.push(...(await healthDuring(server, losing)));
    losses.push(await losing);
  }
  yield atMost(
    `Losing a tenth of the nodes, ${name}, median of ${LOSSES}`,
    percentile(losses, 0.5),
    1_000,
  );
  yield atMost("Health during those explanations and losses, p99", percentile(health, 0.99), 250);
}

export async function* questions(): AsyncGenerator<Row> {
  for (const contended of [false, true]) {
    yield* await withServer({}, async (server) => {
      const rows: Row[] = [];
      for await (const row of ask(server, largeCluster({ contended }), contended)) rows.push(row);
      return rows;
    });
  }
}
