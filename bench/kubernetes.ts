/** A dump that is longer than a string may be, through `apportion import`, and one pod's change after it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { TestServer } from "@/e2e/testing/server";
import { Random } from "@/lib/engine/testing/random";
import { type Kind, readFact } from "@/lib/formats/kubernetes/facts";
import { Inventory } from "@/lib/formats/kubernetes/inventory";
import { MirrorWriter } from "@/lib/formats/kubernetes/mirror";
import type { MirrorFile } from "@/lib/formats/kubernetes/mirror-file";
import * as k from "@/lib/formats/kubernetes/testing/objects";
import { formatNumber } from "@/lib/model/format";
import { apiPath } from "@/lib/model/paths";
import { runToEnd } from "@/lib/model/steps";
import { COMMAND } from "@/scripts/support/command.js";
import { ms, percentile, type Row } from "./measure";
import { CLUSTER, peakMibOf, SAMPLES, timed, withServer } from "./served";

const TIME = "2030-01-01T00:00:00Z";
const PODS_PER_NODE = 30;
const REPLICAS = 10;

function podAt(at: number, nodes: number, cpu?: string): object {
  const owner = Math.floor(at / REPLICAS);
  const random = new Random(owner + 1);
  const env = Array.from({ length: 6 }, (_, one) => ({
    name: `SETTING_${one}`,
    value: `value-${owner}-${one}`,
  }));
  const app = k.box(
    `${cpu ?? `${random.between(1, 40) * 50}m`}/${random.between(1, 32) * 128}Mi`,
    "/4Gi",
    { env, image: `example.com/app-${owner}:1.2.3` },
  );
  const tolerations = ["not-ready", "unreachable"].map((key) => ({
    key: `node.kubernetes.io/${key}`,
    operator: "Exists",
    effect: "NoExecute",
    tolerationSeconds: 300,
  }));
  return k.pod(`space-${owner % (nodes / 5)}/pod-${at}`, `node-${at % nodes}`, app, {
    metadata: {
      ...k.ownedBy("ReplicaSet", `app-${owner}`, "5f4d9c7b8"),
      creationTimestamp: TIME,
      resourceVersion: String(at),
    },
    spec: {
      tolerations,
      initContainers: owner % 3 ? [] : [k.sidecar("100m/128Mi")],
      schedulerName: "default-scheduler",
    },
    status: {
      startTime: TIME,
      conditions: ["Initialized", "Ready", "ContainersReady", "PodScheduled"].map((type) => ({
        type,
        status: "True",
        lastTransitionTime: TIME,
      })),
      containerStatuses: [
        { name: "app", ready: true, restartCount: 0, state: { running: { startedAt: TIME } } },
      ],
    },
  });
}

function* objectsOf(nodes: number): Generator<object> {
  for (let at = 0; at < nodes; at++) {
    const labels = {
      "kubernetes.io/hostname": `node-${at}`,
      "topology.kubernetes.io/zone": `zone-${at % 3}`,
    };
    yield k.node(`node-${at}`, "63500m/250Gi", { metadata: { labels } });
  }
  for (let at = 0; at < nodes * PODS_PER_NODE; at++) yield podAt(at, nodes);
  for (let at = 0; at < nodes / 5; at++)
    yield* [k.namespace(`space-${at}`), k.quota(`space-${at}/compute`, { cpu: "500" })];
}

/** Indented as kubectl does. */
function* dumpOf(nodes: number): Generator<string> {
  let before = '{\n    "apiVersion": "v1",\n    "items": [';
  for (const object of objectsOf(nodes)) {
    yield before + `\n${JSON.stringify(object, undefined, 4)}`.replaceAll("\n", "\n        ");
    before = ",";
  }
  yield '\n    ],\n    "kind": "List"\n}\n';
}

async function importDump(server: TestServer, file: string): Promise<Row[]> {
  const start = performance.now();
  const child = spawn(
    process.execPath,
    [COMMAND, "import", "--server", server.url, "--cluster", CLUSTER, file],
    { stdio: ["ignore", "ignore", "inherit"] },
  );
  let peak = 0;
  const watching = setInterval(() => (peak = peakMibOf(child.pid as number) || peak), 50);
  const [code] = await once(child, "exit").finally(() => clearInterval(watching));
  if (code !== 0) throw new Error(`apportion import ended with ${code}.`);
  const [seconds, served] = [(performance.now() - start) / 1000, peakMibOf(server.pid)];
  return [
    {
      measure: `Import of a Kubernetes dump of ${formatNumber(statSync(file).size / 1e6)} MB`,
      result: `${formatNumber(seconds, 1)} s`,
      target: "60 s",
      met: seconds <= 60,
    },
    {
      measure: "Its peak resident memory: the command, the server",
      result: `${formatNumber(peak)} MiB, ${formatNumber(served)} MiB`,
      target: "1.5 GB each",
      met: Math.max(peak, served) * 2 ** 20 <= 1.5e9,
    },
  ];
}

/** From the connector's event to the server's reply, as a median. */
async function onePodMs(server: TestServer, nodes: number): Promise<number> {
  const inventory = new Inventory();
  const note = (object: object): void => {
    const fact = readFact((object as { kind: Kind }).kind, object);
    inventory.set(fact.kind, fact.key, fact);
  };
  const push = (file: MirrorFile, feed: number): Promise<unknown> => {
    const body = new FormData();
    body.set("file", new Blob([JSON.stringify({ ...file, feed: String(feed) })]), "live");
    return timed(server.url + apiPath(CLUSTER, "imports"), { method: "POST", body });
  };
  for (const object of objectsOf(nodes)) note(object);
  const [writer, times] = [new MirrorWriter(inventory), [] as number[]];
  await push(runToEnd(writer.whole(0)), 0);
  for (let at = 0; at < SAMPLES; at++) {
    const start = performance.now();
    note(podAt(at * REPLICAS, nodes, "7m"));
    await push(runToEnd(writer.changes(String(at), 0)), at + 1);
    times.push(performance.now() - start);
  }
  return percentile(times, 0.5);
}

export async function* kubernetes(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), "apportion-dump-"));
  try {
    const file = join(folder, "cluster.json");
    await pipeline(dumpOf(5_000), createWriteStream(file));
    yield* await withServer({}, (server) => importDump(server, file));
  } finally {
    rmSync(folder, { recursive: true });
  }
  const [small, large] = [
    await withServer({}, (server) => onePodMs(server, 50)),
    await withServer({}, (server) => onePodMs(server, 5_000)),
  ];
  yield {
    measure: "One pod's change, at 50 and at 5,000 nodes",
    result: `${ms(small)}, ${ms(large)}`,
    target: "the same, within half",
    met: large <= 1.5 * small,
  };
}
