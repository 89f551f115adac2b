/** The engine alone, with no server or database. Times are CPU time. */
import { decide } from "@/lib/engine/decide";
import { placePending } from "@/lib/engine/placement/place";
import { clusterAccount, clusterCapacity, taskCounts } from "@/lib/engine/read";
import { recordsOf, restoreState } from "@/lib/engine/records";
import { type ClusterState, fork } from "@/lib/engine/state";
import { Random } from "@/lib/engine/testing/random";
import { verify } from "@/lib/engine/verify/plan";
import { readCsvImport } from "@/lib/formats/csv/import";
import type { UploadedFile } from "@/lib/formats/upload";
import type { Command } from "@/lib/model/commands";
import { formatNumber } from "@/lib/model/format";
import type { CsvKind } from "@/lib/model/imports";
import type { Strategy } from "@/lib/model/settings";
import { runToEnd } from "@/lib/model/steps";
import { openbFiles } from "./cluster-files";
import { EXTREMES } from "./engine-extremes";
import { blankState, decideAndVerify, NOW, parseAll } from "./engine-runs";
import { commandsOf, largeCluster, type LargeOptions, smallEdits } from "./large-cluster";
import { atMost, liveBytes, measure, medianOf, ms, percentile, type Row, variant } from "./measure";

const REPEATS = 3;
/** More, since a pass is short, and some must pay for collecting what setting them up left. */
const PASSES = 5;
const EDITS = 40;

function batchFor(options: LargeOptions, strategy: Strategy = "spread"): Command[] {
  const commands = commandsOf(largeCluster(options));
  return parseAll([{ type: "updateSettings", settings: { strategy } }, ...commands]);
}

const build = (batch: Command[]): ClusterState => runToEnd(decide(blankState(), batch, NOW)).state;

/** Deciding the whole batch on an empty cluster: the commands, placement, and the list of changes. */
function timeBuilding(batch: Command[]): {
  cpuMs: number;
  longestStepMs: number;
  running: number;
  pending: number;
} {
  const runs = Array.from({ length: REPEATS }, () => {
    const { result, cpuMs, longestStepMs } = measure(decide(blankState(), batch, NOW));
    const longest = Math.max(longestStepMs, measure(verify(result)).longestStepMs);
    return { cpuMs, longestStepMs: longest, ...taskCounts(result.state) };
  });
  return {
    cpuMs: medianOf(runs, "cpuMs"),
    longestStepMs: medianOf(runs, "longestStepMs"),
    running: medianOf(runs, "running"),
    pending: medianOf(runs, "pending"),
  };
}

/** The pass that places every task of the batch, or finds that it must wait. */
function timePlacing(batch: Command[]): number {
  const unplaced = recordsOf(runToEnd(decide(blankState(), batch, NOW)).edited);
  const times = Array.from({ length: PASSES }, () => {
    // A copy, so that nothing is left of what an earlier pass worked out.
    const draft = fork(runToEnd(restoreState(structuredClone(unplaced))));
    return measure(placePending(draft, NOW, { lastTried: 0 })).cpuMs;
  });
  return percentile(times, 0.5);
}

export function* placement(): Generator<Row> {
  for (const strategy of ["spread", "pack"] as const) {
    for (const contended of [false, true]) {
      const batch = batchFor({ contended }, strategy);
      const { cpuMs, longestStepMs, running, pending } = timeBuilding(batch);
      const rate = ((running + pending) / timePlacing(batch)) * 1000;
      yield {
        measure: `Placement, ${variant(contended)}, ${strategy}`,
        result: `${formatNumber(rate)} tasks per CPU second (${formatNumber(running)} start, ${formatNumber(pending)} wait)`,
        ...(strategy === "spread" && { target: "100,000", met: rate >= 100_000 }),
      };
      yield {
        measure: "That with its commands and its list of changes",
        result: `${ms(cpuMs)}, longest step ${ms(longestStepMs)}`,
      };
    }
  }
}

export function* growth(): Generator<Row> {
  const cost = (options: LargeOptions, strategy: Strategy): [time: number, memory: number] => {
    const batch = batchFor(options, strategy);
    const { cpuMs } = timeBuilding(batch);
    // The runtime can hold on to the last thing built, so the one before it is weighed.
    const states = [build(batch), build(batch)];
    const withBoth = liveBytes();
    states.shift();
    return [cpuMs, withBoth - liveBytes()];
  };
  for (const [strategy, contended] of [
    ["spread", false],
    ["spread", true],
    ["pack", false],
  ] as const) {
    const [large, tenth] = [
      cost({ contended }, strategy),
      cost({ contended, scale: 0.1 }, strategy),
    ];
    const [time, memory] = [large[0] / tenth[0], large[1] / tenth[1]];
    yield {
      measure: `From a tenth of ${variant(contended)} to all of it, ${strategy}`,
      result: `${formatNumber(time, 1)} times the CPU, ${formatNumber(memory, 1)} times the memory (${formatNumber(large[1] / 2 ** 20)} MiB)`,
      target: "15 times",
      met: time <= 15 && memory <= 15,
    };
  }
}

export function* packing(): Generator<Row> {
  const files = Object.entries(openbFiles()).map(([kind, text]): UploadedFile => ({
    kind: kind as CsvKind,
    name: kind,
    bytes: Buffer.from(text),
  }));
  const read = runToEnd(readCsvImport(files, {}, undefined));
  if (read.commands.length === 0) throw new Error(JSON.stringify(read.diagnostics));
  for (const strategy of ["pack", "spread"] as const) {
    const batch = [
      ...parseAll([{ type: "updateSettings", settings: { strategy } }]),
      ...read.commands.map(({ command }) => command),
    ];
    const { result, cpuMs } = measure(decideAndVerify(blankState(), batch));
    const share =
      clusterAccount(result.state, "gpu").requested / clusterCapacity(result.state, "gpu");
    yield {
      measure: `GPUs allocated on openb, as one role in file order, ${strategy}`,
      result: `${formatNumber(100 * share, 2)}%, in ${ms(cpuMs)}`,
      ...(strategy === "pack" && { target: "99.8%", met: share >= 0.998 }),
    };
  }
}

export function* edits(): Generator<Row> {
  for (const contended of [false, true]) {
    const cluster = largeCluster({ contended });
    let state = build(parseAll(commandsOf(cluster)));
    for (const [name, edit] of Object.entries(smallEdits(cluster, new Random(1)))) {
      const times = Array.from({ length: EDITS }, (_, at) => {
        const { result, cpuMs } = measure(decideAndVerify(state, parseAll([edit(at)])));
        state = result.state;
        return cpuMs;
      });
      const median = ms(percentile(times, 0.5));
      const row = atMost(
        `Decide and verify on ${variant(contended)}: ${name}`,
        percentile(times, 0.95),
        20,
      );
      yield { ...row, result: `p95 ${row.result}, median ${median}` };
    }
  }
}

export function* restore(): Generator<Row> {
  const records = structuredClone(recordsOf(build(batchFor({}))));
  const { cpuMs, longestStepMs } = measure(restoreState(records));
  yield atMost("Restore large from its records", cpuMs, 1_000);
  yield atMost("Longest step of that", longestStepMs, 50);
}

export function* extremes(): Generator<Row> {
  for (const { name, setUp, batch } of EXTREMES) {
    const [base, commands] = [build(parseAll(setUp?.() ?? [])), parseAll(batch())];
    const { cpuMs, longestStepMs } = measure(decideAndVerify(base, commands));
    yield { measure: name, result: `${ms(cpuMs)}, longest step ${ms(longestStepMs)}` };
  }
}
