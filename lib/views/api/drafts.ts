import { z } from "zod";
import type { CommandInput } from "@/lib/model/commands";
import type { DraftRecord } from "@/lib/model/drafts";
import type { Ordering } from "@/lib/model/first-rows";
import type { RefusalCode } from "@/lib/model/refusal";
import { isBytes } from "@/lib/model/resources";
import type { Cell } from "../listing";
import { type Preview, previewSchema, type Standing } from "./impact-schema";

export const draftSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    version: z.int(),
    steps: z.array(z.looseObject({ kind: z.string() })).readonly(),
    updatedAt: z.iso.datetime(),
    applied: z.object({ revision: z.int(), summaries: z.array(z.string()).readonly() }).optional(),
  })
  .meta({ id: "Draft" });

export const draftTrialSchema = z
  .object({
    summaries: z.array(z.string()).describe("Of each step, up to one that cannot be resolved."),
    commands: z.array(z.looseObject({ type: z.string() })),
    refusal: z
      .object({
        step: z.int().optional(),
        code: z.string(),
        message: z.string(),
        field: z.string().optional(),
      })
      .optional(),
    preview: previewSchema.optional(),
  })
  .meta({ id: "DraftTrial", description: "What a draft would do to the cluster as it is now." });

export interface DraftTrial {
  readonly summaries: readonly string[];
  readonly commands: readonly CommandInput[];
  readonly refusal?: {
    readonly step?: number;
    readonly code: RefusalCode;
    readonly message: string;
    readonly field?: string;
  };
  readonly preview?: Preview;
}

export const NEWEST_FIRST: Ordering<DraftRecord> = {
  keyOf: ({ updatedAt, id }) => [updatedAt, id],
  reversed: 0,
};

export function draftItem(draft: DraftRecord): z.output<typeof draftSchema> {
  return { ...draft, updatedAt: new Date(draft.updatedAt).toISOString() };
}

function unitOf(resource: string): string {
  return resource === "cpu" ? "cores" : isBytes(resource) ? "MiB" : resource;
}

function* roleRows(
  role: string,
  before: Standing | null,
  after: Standing | null,
): Generator<Cell[]> {
  const row = (
    measure: string,
    unit: string,
    of: (standing: Standing) => number | undefined,
  ): Cell[] => [
    "role",
    role,
    role,
    measure,
    (before && of(before)) ?? null,
    (after && of(after)) ?? null,
    unit,
    null,
  ];
  yield row("running", "tasks", ({ running }) => running);
  yield row("pending", "tasks", ({ pending }) => pending);
  yield row("due with everyone busy", "cores", ({ dueBusy }) => dueBusy);
  for (const measure of ["consumed", "guarantee", "limit", "left"] as const) {
    for (const name in { ...before?.[measure], ...after?.[measure] }) {
      yield row(`${name} ${measure}`, unitOf(name), (standing) => standing[measure][name]);
    }
  }
}

/** One fact to a row, so that a spreadsheet can filter by the first column. */
export function* trialRows({ summaries, refusal, preview }: DraftTrial): Generator<Cell[]> {
  const note = (section: string, name: string | null, text: string): Cell[] => [
    section,
    name,
    null,
    null,
    null,
    null,
    null,
    text,
  ];
  yield ["section", "name", "role", "measure", "before", "after", "unit", "note"];
  yield* summaries.map((summary, at) => note("step", String(at + 1), summary));
  if (refusal) yield note("refused", null, refusal.message);
  if (!preview?.impact) return;
  const { before, after, roles, stranded, brokenGuarantees, appear, clear } = preview.impact;
  for (const [measure, unit] of [
    ["activeNodes", "nodes"],
    ["running", "tasks"],
    ["pending", "tasks"],
  ] as const) {
    yield ["cluster", null, null, measure, before[measure], after[measure], unit, null];
  }
  for (const [name, use] of Object.entries(after.resources)) {
    for (const measure of ["activeCapacity", "requested", "free"] as const) {
      yield [
        "cluster",
        name,
        null,
        measure,
        before.resources[name]?.[measure] ?? null,
        use[measure] ?? null,
        unitOf(name),
        null,
      ];
    }
  }
  for (const kind of ["started", "stopped", "moved"] as const) {
    for (const { workload, role, count } of preview.effects[kind])
      yield ["workload", workload, role, kind, null, count, "tasks", null];
  }
  for (const { workload, role, count, reason } of stranded)
    yield ["workload", workload, role, "stranded", null, count, "tasks", reason ?? null];
  yield* brokenGuarantees.map((sentence) => note("guarantee", null, sentence));
  for (const one of roles) yield* roleRows(one.role, one.before, one.after);
  yield* appear.first.map(({ subject, message }) => note("finding appears", subject.name, message));
  yield* clear.first.map(({ subject, message }) => note("finding clears", subject.name, message));
}
