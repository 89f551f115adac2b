import { formatNumber } from "@/lib/model/format";
import type { Steps } from "@/lib/model/steps";

export interface Measured<Result> {
  readonly result: Result;
  /** Of all the process's threads, the garbage collector's among them. */
  readonly cpuMs: number;
  /** The longest that the event loop would have been held. */
  readonly longestStepMs: number;
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Reading the CPU clock costs more than a short step does, so it is read only this often. */
const SAMPLE_MS = 2;

export function measure<Result>(steps: Steps<Result>): Measured<Result> {
  const startCpu = cpuMs();
  let [sampledCpu, sampledAt, longestStepMs] = [startCpu, performance.now(), 0];
  for (;;) {
    const step = steps.next();
    const elapsed = performance.now() - sampledAt;
    if (elapsed < SAMPLE_MS && !step.done) continue;
    const cpu = cpuMs();
    // Elapsed time counts other processes, and CPU time counts other threads: both err upwards.
    longestStepMs = Math.max(longestStepMs, Math.min(elapsed, cpu - sampledCpu));
    [sampledCpu, sampledAt] = [cpu, performance.now()];
    if (step.done) return { result: step.value, cpuMs: cpu - startCpu, longestStepMs };
  }
}

export function percentile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((one, two) => one - two);
  return sorted[Math.ceil(fraction * sorted.length) - 1] ?? NaN;
}

export function medianOf<Figure extends string>(
  runs: readonly Readonly<Record<NoInfer<Figure>, number>>[],
  figure: Figure,
): number {
  return percentile(
    runs.map((run) => run[figure]),
    0.5,
  );
}

/** The bytes in use after a full collection. Not for use before a timing: it also discards compiled code. */
export function liveBytes(): number {
  if (!globalThis.gc) throw new Error("Run the benchmark with --expose-gc, to measure memory.");
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

export interface Row {
  readonly measure: string;
  readonly result: string;
  readonly target?: string;
  readonly met?: boolean;
}

export function printRow({ measure, result, target = "", met }: Row): void {
  console.log(`| ${measure} | ${result} | ${target}${met === false ? " (missed)" : ""} |`);
}

export const ms = (value: number): string => `${formatNumber(value, value < 100 ? 1 : 0)} ms`;
export const variant = (contended: boolean): string => (contended ? "large contended" : "large");

export function atMost(measure: string, value: number, most: number): Row {
  return { measure, result: ms(value), target: ms(most), met: value <= most };
}
