/** Damaged input is refused or read, and never meets a fault of ours. See docs/contributing.md. */
import { describe, expect, test } from "vitest";
import { readBatchFile } from "@/lib/cli/batch-file";
import { CommandFailure } from "@/lib/cli/failure";
import { recordsOf } from "@/lib/engine/records";
import { Random } from "@/lib/engine/testing/random";
import { readDemand } from "@/lib/formats/csv/demand";
import { writeExport } from "@/lib/formats/export/write";
import { Dump } from "@/lib/formats/kubernetes/dump";
import { Report } from "@/lib/formats/report";
import { type Files, zipOf } from "@/lib/formats/service-fabric/testing/files";
import { uploadsOf } from "@/lib/formats/service-fabric/testing/read";
import { mutated, mutatedBytes } from "@/lib/formats/testing/mutate";
import * as samples from "@/lib/formats/testing/samples";
import { parseAgentResources } from "@/lib/model/agent-resources";
import { parseConstraint } from "@/lib/model/constraint";
import { parseLabels } from "@/lib/model/csv-notation";
import { LIMITS } from "@/lib/model/limits";
import { formatPorts, parsePorts } from "@/lib/model/ports";
import { parseQuantity } from "@/lib/model/quantity";
import { isRefusal, type Parsed } from "@/lib/model/refusal";
import { parseSpan } from "@/lib/model/spans";
import { parseSpreads } from "@/lib/model/spread";
import { runToEnd } from "@/lib/model/steps";
import { parseTolerations } from "@/lib/model/taints";
import { applyChanges } from "./changes";
import { askFit } from "./fit";
import { importFiles } from "./imports";
import type { Service } from "./service";
import { startService } from "./testing/service";

const RUNS = Number(process.env.APPORTION_FUZZ_RUNS ?? 20);
const SEED = Number(process.env.APPORTION_FUZZ_SEED ?? 1);

/** A run that is long on purpose has no time limit. */
const PATIENCE = process.env.APPORTION_FUZZ_RUNS ? { timeout: 0 } : {};

/** What a sentence holds when it was made of something other than was meant. */
const GARBLED = /\bundefined\b|\[object Object\]/;

/** Gives `read` the sample and then its mutations, and fails with a seed for each kind of fault. */
async function fuzz<Input>(
  sample: Input,
  mutate: (sample: Input, random: Random) => Input,
  read: (input: Input) => unknown,
  runs = RUNS,
) {
  await read(sample);
  const faults = new Map<string, string>();
  for (let seed = SEED; seed < SEED + runs; seed++) {
    try {
      await read(mutate(sample, new Random(seed)));
    } catch (error) {
      const { message, stack = "" } = error as Error;
      const isMeant = isRefusal(error) ? error.status < 500 : error instanceof CommandFailure;
      if (isMeant && !GARBLED.test(message)) continue;
      const [, origin = ""] = /\n +at (.*)/.exec(stack) ?? [];
      const kind = `${origin} ${message.slice(0, 40)}`;
      if (!faults.has(kind))
        faults.set(kind, `APPORTION_FUZZ_SEED=${seed}: ${stack.slice(0, 900)}`);
    }
  }
  expect([...faults.values()]).toEqual([]);
}

function withOneMutated(files: Files, random: Random): Files {
  const [name, content] = random.pick(Object.entries(files));
  const isText = typeof content === "string";
  return { ...files, [name]: isText ? mutated(content, random) : mutatedBytes(content, random) };
}

const load = (service: Service, id: string, files: Files, options = {}, dryRun = false) =>
  importFiles(service, id, { files: uploadsOf(files), options, dryRun });

const exportOf = async (service: Service, id: string) => ({
  "export.json": [...writeExport(recordsOf(await service.get(id)))].join(""),
});

async function serviceHolding(...imports: Files[]) {
  const { service } = await startService();
  for (const files of imports) await load(service, "main", files);
  return service;
}

const exportAfter = async (...imports: Files[]) =>
  exportOf(await serviceHolding(...imports), "main");

function mirrorFile() {
  const dump = new Dump(new Report(), "team");
  const file = dump.open("cluster.json");
  file.push(Buffer.from(samples.KUBERNETES_JSON["cluster.json"]));
  file.end();
  return { "mirror.json": JSON.stringify(runToEnd(dump.finish(0))) };
}

describe("an import", PATIENCE, () => {
  const fabric = { ...samples.FABRIC_CLUSTER, ...samples.FABRIC_APPLICATION };

  test.each<[string, () => Files | Promise<Files>, Record<string, string>?]>([
    ["CSV", () => samples.CSV],
    ["CSV with rules", () => samples.CSV_WITH_RULES],
    ["Kubernetes's JSON", () => samples.KUBERNETES_JSON, { nestUnder: "team" }],
    ["Kubernetes's YAML", () => samples.KUBERNETES_YAML],
    ["a mirror's file", mirrorFile],
    ["a master's state", () => samples.MESOS],
    ["a master's agents", () => samples.MESOS_AGENTS],
    ["GET_STATE", () => samples.MESOS_V1],
    ["Marathon's group", () => samples.MARATHON],
    ["Service Fabric's XML", () => fabric],
    ["Service Fabric's JSON", () => samples.FABRIC_CONFIG],
    ["a zip archive", async () => ({ "shop.sfpkg": await zipOf(samples.FABRIC_APPLICATION) })],
    ["an export", () => exportAfter(samples.CSV, fabric)],
    ["a mirror's export", () => exportAfter(samples.KUBERNETES_JSON)],
  ])("of %s is refused, or gives a cluster whose export can be imported", async (...row) => {
    const [, sample, options] = row;
    const service = await serviceHolding();
    await fuzz(await sample(), withOneMutated, async (files) => {
      await load(service, "main", files, options);
      const exported = await exportOf(service, "main").finally(() => service.delete("main"));
      await load(service, "copy", exported, {}, true).catch(({ message }) => expect.fail(message));
    });
  });

  test("of CSV over the same records is refused or planned", async () => {
    const service = await serviceHolding(samples.CSV);
    await fuzz<Files>(samples.CSV, withOneMutated, (files) =>
      load(service, "main", files, { removeMissing: "true" }, true),
    );
  });
});

test("a manifest is refused or answered", PATIENCE, async () => {
  const service = await serviceHolding(samples.KUBERNETES_JSON);
  await fuzz(samples.MANIFEST, mutated, (manifest) => askFit(service, "main", { manifest }));
});

test("a file of commands is refused or planned", PATIENCE, async () => {
  const service = await serviceHolding(samples.CSV);
  await fuzz(samples.BATCH, mutated, async (text) => {
    const { body, locate } = readBatchFile("plan", Buffer.from(text));
    await applyChanges(service, "main", body, { dryRun: true }).catch((error) => {
      if (isRefusal(error)) expect(locate(error.place)).toMatch(/^plan(:\d+)?$/);
      throw error;
    });
  });
});

test("a log of jobs has an error, or jobs that can be replayed", PATIENCE, () =>
  fuzz(samples.DEMAND, mutated, (text) => {
    const { jobs, diagnostics } = runToEnd(readDemand({ name: "f", bytes: Buffer.from(text) }, {}));
    expect(jobs.length === 0).toBe(diagnostics.some(({ severity }) => severity === "error"));
    for (const { at, durations } of jobs) {
      expect(Number.isSafeInteger(at) && Math.min(at, ...durations) >= 0).toBe(true);
    }
  }),
);

describe("a typed value", PATIENCE, () => {
  const isAmount = (value: number) =>
    Number.isInteger(value) && value >= 0 && value <= LIMITS.amount;
  const parser = <Value>(parse: (text: string) => Parsed<Value>, holds = (_: Value) => true) => ({
    read(text: string) {
      const parsed = parse(text);
      if (parsed.ok) expect(holds(parsed.value), text).toBe(true);
      else expect(parsed.problem).not.toMatch(GARBLED);
    },
  });
  const readsBack = (ports: Parameters<typeof formatPorts>[0]) =>
    JSON.stringify(parsePorts(formatPorts(ports))) === JSON.stringify({ ok: true, value: ports });

  test.each([
    ["1.5e3 MiB", parser((text) => parseQuantity("memory", text), isAmount)],
    ["250m", parser((text) => parseQuantity("cpu", text), isAmount)],
    ["[80, 8112-8114; 443]", parser(parsePorts, readsBack)],
    ["1d 2h 30.5m", parser(parseSpan, isAmount)],
    ["2-01:30:00", parser(parseSpan, isAmount)],
    ["a == 1 && !(b in (x, y) || exists(c)) || d gt (5) && e ^ fd:/1", parser(parseConstraint)],
    [
      "cpus:4;cpus(db):0.5;mem:8192;ports(db):[80-80,90-99]",
      parser(parseAgentResources, ({ total }) => Object.values(total.resources).every(isAmount)),
    ],
    ["gpu=yes:NoSchedule, spot", parser(parseTolerations)],
    ["rack=r1, disk=ssd", parser(parseLabels)],
    ["rack=2, zone", parser(parseSpreads)],
  ])("such as %s is read within its bounds, or has a problem", (sample, { read }) =>
    fuzz(sample, mutated, read, 5 * RUNS),
  );
});
