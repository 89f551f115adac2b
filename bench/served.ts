/** A production server to measure from outside, as its clients meet it. Process figures need Linux. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer, type TestServer } from "@/e2e/testing/server";
import type { CommandInput } from "@/lib/model/commands";
import { API_ROOT, apiPath } from "@/lib/model/paths";
import type { ImportOutcome } from "@/lib/views/api/schemas";
import type { ClusterFiles } from "./cluster-files";
import { percentile } from "./measure";

export const CLUSTER = "bench";
export const SAMPLES = 40;
const HEALTH_EVERY_MS = 20;

const TICKS_PER_SECOND = Number(execFileSync("getconf", ["CLK_TCK"], { encoding: "utf8" }));

/** User and system time, of every thread. */
export function cpuSecondsOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** The most that the process has ever had resident. */
export function peakMibOf(pid: number): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** The time to the reply's last byte. Anything but a 200 fails the benchmark. */
export async function timed(
  url: string,
  init?: RequestInit,
): Promise<{ ms: number; text: string }> {
  const start = performance.now();
  const reply = await fetch(url, init);
  const text = await reply.text();
  if (reply.status !== 200)
    throw new Error(`${url} answered ${reply.status}: ${text.slice(0, 500)}`);
  return { ms: performance.now() - start, text };
}

export async function edit(
  server: TestServer,
  command: CommandInput,
  dryRun: boolean = false,
): Promise<number> {
  const path = apiPath(CLUSTER, "changes", { dryRun: String(dryRun) });
  return (
    await timed(server.url + path, {
      method: "POST",
      body: JSON.stringify({ commands: [command] }),
    })
  ).ms;
}

/** An import's reply comes once its placement is stored, so this is the time until it is settled. */
export async function upload(
  server: TestServer,
  files: ClusterFiles,
  cluster: string = CLUSTER,
): Promise<{ ms: number; outcome: ImportOutcome }> {
  const body = new FormData();
  for (const [kind, text] of Object.entries(files))
    body.append(kind, new Blob([text]), `${kind}.csv`);
  const { ms, text } = await timed(server.url + apiPath(cluster, "imports"), {
    method: "POST",
    body,
  });
  return { ms, outcome: JSON.parse(text) as ImportOutcome };
}

export async function withServer<Result>(
  env: Record<string, string>,
  work: (server: TestServer) => Promise<Result>,
): Promise<Result> {
  const server = await startServer(env);
  try {
    return await work(server);
  } finally {
    await server.stop();
  }
}

/** Probes go out on a clock, not after each reply, so that one long stall counts for all it delays. */
export async function healthDuring(server: TestServer, work: Promise<unknown>): Promise<number[]> {
  const ended = Promise.allSettled([work]).then(() => true);
  const probes = [];
  do probes.push(timed(`${server.url}${API_ROOT}/health`));
  while (!(await Promise.race([ended, sleep(HEALTH_EVERY_MS, false)])));
  return (await Promise.all(probes)).map((probe) => probe.ms);
}

export async function p95Of(sample: (at: number) => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let at = 0; at < SAMPLES; at++) times.push(await sample(at));
  return percentile(times, 0.95);
}
