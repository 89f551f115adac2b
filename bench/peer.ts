/** The CPU that it takes to place openb: our whole server, and the real kube-scheduler. */
import Papa from "papaparse";
import { type ControlPlane, until, withControlPlane } from "@/e2e/testing/control-plane";
import { formatNumber } from "@/lib/model/format";
import { openbFiles } from "./cluster-files";
import { percentile, type Row } from "./measure";
import { cpuSecondsOf, upload, withServer } from "./served";

const OUR_RUNS = 5;
const PODS = "/api/v1/namespaces/default/pods";

type CsvRow = Record<string, string | undefined>;

interface Pod {
  readonly spec: { readonly nodeName?: string };
  readonly status: { readonly conditions?: readonly { readonly reason?: string }[] };
}

function rowsOf(csv: string): CsvRow[] {
  return Papa.parse<CsvRow>(csv, { header: true, skipEmptyLines: true }).data;
}

function quantities(row: CsvRow, gpus: string | undefined): object {
  return { cpu: `${row.cpu_milli}m`, memory: `${row.memory_mib}Mi`, "nvidia.com/gpu": gpus };
}

function pod(name: string | undefined, limits: object): object {
  return {
    metadata: { name },
    spec: { containers: [{ name: "main", image: "none", resources: { limits } }] },
  };
}

/** Counts the scheduler's process alone, from the first pod until each is bound or found unschedulable. */
async function schedule({
  call,
  startScheduler,
}: ControlPlane): Promise<{ seconds: number; placed: number; version: string }> {
  const schedulerPid = await startScheduler();
  const files = openbFiles();
  for (const node of rowsOf(files.nodes)) {
    const capacity = { ...quantities(node, node.gpu), pods: "110" };
    await call("POST", "/api/v1/nodes", {
      metadata: { name: node.sn },
      status: { capacity, allocatable: capacity },
    });
  }
  await call("POST", PODS, pod("probe", {}));
  await until("the scheduler", 120, 500, async () =>
    Boolean((await call<Pod>("GET", `${PODS}/probe`)).spec.nodeName),
  );
  await call("DELETE", `${PODS}/probe?gracePeriodSeconds=0`);

  const [start, pods] = [cpuSecondsOf(schedulerPid), rowsOf(files.workloads)];
  for (const row of pods) await call("POST", PODS, pod(row.name, quantities(row, row.num_gpu)));
  let unbound: Pod[] = [];
  await until("every pod to be tried", 1_800, 2_000, async () => {
    unbound = (await call<{ items: Pod[] }>("GET", `${PODS}?fieldSelector=spec.nodeName=`)).items;
    return unbound.every(({ status }) =>
      status.conditions?.some(({ reason }) => reason === "Unschedulable"),
    );
  });
  return {
    seconds: cpuSecondsOf(schedulerPid) - start,
    placed: pods.length - unbound.length,
    version: (await call<{ gitVersion: string }>("GET", "/version")).gitVersion,
  };
}

/** `binaries` is a folder with etcd, kube-apiserver and kube-scheduler. Without it only our side runs. */
export async function* peer(binaries: string | undefined): AsyncGenerator<Row> {
  const times = { first: [] as number[], second: [] as number[] };
  let placed = 0;
  while (times.first.length < OUR_RUNS) {
    await withServer({}, async (server) => {
      for (const [cluster, seconds] of Object.entries(times)) {
        const start = cpuSecondsOf(server.pid);
        placed = (await upload(server, openbFiles(), cluster)).outcome.cluster.counts.running;
        seconds.push(cpuSecondsOf(server.pid) - start);
      }
    });
  }
  const [ours, again] = [percentile(times.first, 0.5), percentile(times.second, 0.5)];
  const describe = (seconds: number, count: number): string =>
    `${formatNumber(seconds, 2)} s, for ${formatNumber(count)} placed`;
  yield {
    measure: "CPU to place openb: a newly started server, from upload to settled",
    result: describe(ours, placed),
  };
  yield {
    measure: "The same once more, as another cluster, with the code compiled",
    result: describe(again, placed),
  };
  if (binaries === undefined) return;

  const theirs = await withControlPlane(binaries, schedule);
  yield {
    measure: `CPU to place openb: kube-scheduler ${theirs.version}`,
    result: describe(theirs.seconds, theirs.placed),
  };
  const ratio = theirs.seconds / ours;
  yield {
    measure: "Its CPU against ours",
    result: `${formatNumber(ratio, 1)} times`,
    target: "50 times",
    met: ratio >= 50,
  };
  yield {
    measure: "Its CPU against our second time",
    result: `${formatNumber(theirs.seconds / again, 1)} times`,
  };
}
