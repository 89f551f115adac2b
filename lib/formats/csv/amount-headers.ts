/** Reads headers such as `cpu_milli`, `Memory limit (GiB)` and `resource:fpga`. */
import type { CsvKind } from "@/lib/model/imports";
import { isUnitOf } from "@/lib/model/quantity";
import type { Parsed } from "@/lib/model/refusal";
import { isBytes, resourceLabel, resourceNameProblem } from "@/lib/model/resources";
import { squash } from "./field-headers";

/** The command field that an amount goes in. */
export type Side =
  "capacity" | "machine" | "requests" | "limits" | "guarantee" | "limit" | "resources";

export interface AmountHeader {
  readonly side: Side;
  readonly resource: string;
  /** For cells that carry none. Empty when the header has none either. */
  readonly unit: string;
}

function wordTable<Value extends string>(
  lists: Partial<Record<Value, string>>,
): Map<string, Value> {
  const entries = Object.entries(lists) as [Value, string][];
  return new Map(entries.flatMap(([value, list]) => list.split(" ").map((word) => [word, value])));
}

const RESOURCES = wordTable({
  cpu: "cpu cpus vcpu vcpus core cores vcore vcores processors",
  memory: "memory mem ram",
  gpu: "gpu gpus",
  disk: "disk storage",
});

const UNITS = wordTable({
  m: "m milli millis",
  bytes: "byte bytes",
  KiB: "ki kib kb kilobytes",
  MiB: "mi mib mb megabytes mebibytes",
  GiB: "gi gib gb gigabytes gibibytes",
  TiB: "ti tib tb terabytes",
});

const LIMIT_WORDS = "limit limits lim max maximum";

const SIDES: Record<CsvKind, Map<string, Side>> = {
  nodes: wordTable<Side>({ capacity: "capacity allocatable", machine: "machine detected" }),
  roles: wordTable<Side>({
    guarantee: "guarantee guarantees guaranteed min minimum",
    limit: LIMIT_WORDS,
  }),
  reservations: wordTable<Side>({ resources: "reserved reservation" }),
  workloads: wordTable<Side>({ requests: "request requests requested req", limits: LIMIT_WORDS }),
};

/** What a header that names only the resource means. In a roles file it could be either side. */
const PLAIN_SIDE: Partial<Record<CsvKind, Side>> = {
  nodes: "capacity",
  reservations: "resources",
  workloads: "requests",
};

const COUNTING = ["num", "number", "no", "count", "logical", "nvidiacom"];
const FILLERS = ["of", "in", "size", "space", "amount", "resource", "resources", "ephemeral"];

// A workload's "total" may be that of all its replicas, so it is a filler only for the others.
const FILLERS_BY_KIND: Record<CsvKind, readonly string[]> = {
  nodes: ["total", "node", "installed"],
  roles: ["total", "quota"],
  reservations: ["total"],
  workloads: ["pertask", "perreplica", "perinstance", "perpod"],
};

// Longest first, and with every kind's words, so that "min" is never taken for "m" and "in".
const WORD = new RegExp(
  [RESOURCES, UNITS, ...Object.values(SIDES)]
    .flatMap((table) => [...table.keys()])
    .concat(COUNTING, FILLERS, ...Object.values(FILLERS_BY_KIND))
    .sort((left, right) => right.length - left.length)
    .join("|"),
  "gy",
);

const CUSTOM = /(?:^|\s)resource\s*:\s*([^\s(]*)/i;

/** Undefined unless the header is made of known words alone. */
function wordsOf(kind: CsvKind, header: string): string[] | undefined {
  const text = squash(header);
  const words = text.match(WORD) ?? [];
  if (words.join("") !== text) return undefined;
  return words.filter((word) => !FILLERS.includes(word) && !FILLERS_BY_KIND[kind].includes(word));
}

function meanings<Value>(words: readonly string[], table: Map<string, Value>): Value[] {
  return [...new Set(words.flatMap((word) => table.get(word) ?? []))];
}

function withSide(
  kind: CsvKind,
  side: Side | undefined,
  resource: string,
  unit: string,
): Parsed<AmountHeader> {
  const meant = side ?? PLAIN_SIDE[kind];
  return meant
    ? { ok: true, value: { side: meant, resource, unit } }
    : { ok: false, problem: 'Add "guarantee" or "limit" to the header, to say which this is' };
}

function customHeader(kind: CsvKind, resource: string, rest: string): Parsed<AmountHeader> {
  const nameProblem = resourceNameProblem(resource);
  if (nameProblem) return { ok: false, problem: nameProblem };
  const word = squash(rest);
  const side = SIDES[kind].get(word);
  const [, stem, ending = ""] = /^(.+)[_.:-]([a-z]+)$/i.exec(resource) ?? [];
  if (word === "" && SIDES[kind].has(ending.toLowerCase())) {
    return { ok: false, problem: `Write "resource:${stem} ${ending}", with a space` };
  }
  if (word !== "" && !side) {
    const [example] = SIDES[kind].keys();
    return { ok: false, problem: `Write it in the form "resource:${resource} ${example}"` };
  }
  return withSide(kind, side, resource, "");
}

/** Undefined for a header that is not an amount's; a problem for one that is, but is unclear. */
export function amountHeader(kind: CsvKind, header: string): Parsed<AmountHeader> | undefined {
  const custom = CUSTOM.exec(header);
  if (custom) return customHeader(kind, custom[1] ?? "", header.replace(CUSTOM, ""));

  const words = wordsOf(kind, header) ?? [];
  const [resource, ...otherResources] = meanings(words, RESOURCES);
  const [side, ...otherSides] = meanings(words, SIDES[kind]);
  const [unit = "", ...otherUnits] = meanings(words, UNITS);
  if (!resource || otherResources.length + otherSides.length + otherUnits.length > 0) {
    return undefined;
  }
  const belongs = (word: string): boolean =>
    RESOURCES.has(word) ||
    SIDES[kind].has(word) ||
    UNITS.has(word) ||
    (COUNTING.includes(word) && !isBytes(resource));
  if (!words.every(belongs) || !isUnitOf(resource, unit)) return undefined;
  return withSide(kind, side, resource, unit);
}

const MENTION = /^(v?cpu|gpu|mem$|memory|disk|v?cores?$|ram$|storage|ssd|hdd|nvme|vram|[kmgt]i?b$)/;
const SIDE_MENTION = /^(requests?|limits?|capacity|guaranteed?|quota)$/;
const DESCRIPTION = /^(model|type|spec|vendor|arch|architecture|family|class|product|name|driver)$/;

/** Whether a header that was not understood may yet have been meant as an amount. */
export function resemblesAmount(header: string): boolean {
  const words = header
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/);
  return (
    words.some((word) => MENTION.test(word) || SIDE_MENTION.test(word)) &&
    !words.some((word) => DESCRIPTION.test(word))
  );
}

const SIDE_NOUNS: Record<Side, string> = {
  capacity: "capacity",
  machine: "of the machine",
  requests: "request",
  limits: "limit",
  guarantee: "guarantee",
  limit: "limit",
  resources: "reserved",
};

/** "CPU capacity". */
export function amountNoun({ side, resource }: AmountHeader): string {
  return `${resourceLabel(resource)} ${SIDE_NOUNS[side]}`;
}

/** "CPU capacity, in thousandths of a core". */
export function describeAmountHeader(amount: AmountHeader): string {
  const { resource, unit } = amount;
  if (isBytes(resource)) return `${amountNoun(amount)}, in ${unit || "MiB"}`;
  if (resource !== "cpu") return amountNoun(amount);
  return `${amountNoun(amount)}, in ${unit ? "thousandths of a core" : "cores"}`;
}
