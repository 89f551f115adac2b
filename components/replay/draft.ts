/** The form as text, and the request that it stands for. A mistyped value goes as it is, and the API says what is wrong. */
import type { Scenario } from "@/lib/engine/replay/presets";
import { parseLabels } from "@/lib/model/csv-notation";
import { editableAmount } from "@/lib/model/format";
import { type PolicyInput, PRESETS } from "@/lib/model/replay";
import { scaleOf } from "@/lib/model/resources";
import { FormError } from "../forms/api";

export const SOURCES = [...PRESETS, "own", "file"] as const;
export type Source = (typeof SOURCES)[number];

export const NEW_STREAM = {
  role: "",
  jobs: "200",
  tasks: "1",
  requests: "cpu=2; memory=4GiB",
  over: "1h",
  bursts: "",
  duration: "10m",
  variation: "exponential",
};
type StreamDraft = typeof NEW_STREAM;

export const NEW_CHANGE = {
  at: "",
  type: "setQuota",
  role: "",
  weight: "",
  guarantee: "",
  limit: "",
  strategy: "pack",
};
export type ChangeDraft = typeof NEW_CHANGE;

export interface PolicyDraft {
  readonly name: string;
  readonly changes: readonly ChangeDraft[];
}

export interface Draft {
  readonly source: Source;
  readonly streams: readonly StreamDraft[];
  readonly file: File | undefined;
  readonly fileOptions: Readonly<Record<"roleColumn" | "role" | "decimal" | "dateOrder", string>>;
  readonly policies: readonly PolicyDraft[];
  readonly keepsWork: boolean;
  readonly seed: string;
}

function amountsText(amounts: Readonly<Record<string, number | string>> = {}): string {
  return Object.entries(amounts)
    .map(
      ([name, amount]) =>
        `${name}=${editableAmount(name, Math.round(Number(amount) * scaleOf(name)))}`,
    )
    .join("; ");
}

function policyDraft({ name, changes = [] }: PolicyInput): PolicyDraft {
  return {
    name,
    changes: changes.map(({ at = "", command }) => ({
      ...NEW_CHANGE,
      at: String(at),
      type: command.type,
      ...(command.type === "setWeight" && { role: command.role, weight: String(command.weight) }),
      ...(command.type === "setQuota" && {
        role: command.role,
        guarantee: amountsText(command.guarantee),
        limit: amountsText(command.limit),
      }),
    })),
  };
}

export function draftOf(source: Source, scenario: Scenario | undefined): Draft {
  const streams = scenario?.demand.map((stream) => ({
    ...NEW_STREAM,
    ...Object.fromEntries(Object.entries(stream).map(([key, value]) => [key, String(value)])),
    requests: amountsText(stream.requests),
  }));
  return {
    source,
    streams: streams ?? [NEW_STREAM],
    file: undefined,
    fileOptions: { roleColumn: "", role: "", decimal: "", dateOrder: "" },
    policies: scenario?.policies.map(policyDraft) ?? [
      { name: "As it is", changes: [] },
      { name: "Proposed", changes: [] },
    ],
    keepsWork: false,
    seed: "1",
  };
}

function amountsIn(text: string, field: string): object | undefined {
  if (text.trim() === "") return undefined;
  const pairs = parseLabels(text);
  if (pairs.ok) return pairs.value;
  throw new FormError("Write amounts as cpu=4; memory=16GiB.", field);
}

function numberIn(text: string): number | string | undefined {
  const digits = text.trim().replace(/^[1-9]\d{0,2}(,\d{3})+$/, (all) => all.replaceAll(",", ""));
  if (digits === "") return undefined;
  return Number.isFinite(Number(digits)) ? Number(digits) : text;
}

function commandIn(change: ChangeDraft, field: string): object {
  const { type, strategy } = change;
  const role = change.role.trim();
  if (type === "updateSettings") return { type, settings: { strategy } };
  if (type === "setWeight") return { type, role, weight: numberIn(change.weight) };
  const guarantee = amountsIn(change.guarantee, `${field}.guarantee`);
  // Nothing real is at stake, so a limit may cut below what is running at its time.
  return { type, role, guarantee, limit: amountsIn(change.limit, `${field}.limit`), force: true };
}

/** Throws a `FormError` for what cannot even be sent. */
export function bodyOf(draft: Draft): string | FormData {
  const existing = draft.keepsWork ? "keep" : "clear";
  const policies = draft.policies.map(({ name, changes }, policy) => ({
    name: name.trim(),
    changes: changes.map((change, at) => ({
      at: change.at.trim() || 0,
      command: commandIn(change, `policies.${policy}.changes.${at}.command`),
    })),
  }));
  if (draft.source === "file") {
    if (!draft.file) throw new FormError("Choose a CSV file.", "file");
    const body = new FormData();
    const fields = { ...draft.fileOptions, existing, policies: JSON.stringify(policies) };
    for (const [name, value] of Object.entries(fields)) body.append(name, value.trim());
    body.append("file", draft.file);
    return body;
  }
  const demand = draft.streams.map((stream, at) => ({
    ...stream,
    role: stream.role.trim() || "*",
    jobs: numberIn(stream.jobs),
    tasks: numberIn(stream.tasks),
    bursts: numberIn(stream.bursts),
    requests: amountsIn(stream.requests, `demand.${at}.requests`),
  }));
  return JSON.stringify({ demand, policies, existing, seed: numberIn(draft.seed) });
}
