/** The columns of a log that say when each job arrived and how long it ran, and their cells. */
import type { Parsed } from "@/lib/model/refusal";
import { parseSpan, SECOND, spanUnit } from "@/lib/model/spans";
import { quoted } from "../report";
import type { Column } from "./columns";
import { parseDate } from "./dates";
import { squash } from "./field-headers";
import { parseNumber, splitNumber } from "./numbers";
import type { DateOrder, DecimalMark } from "./types";

const STEMS = {
  arrival: "arrival|arrived|arrives?|creation|created?|submit|submitted|submission|queued|enqueued",
  start: "start|started|starts|scheduled|begin",
  end: "end|ended|ends|deletion|deleted|finish|finished|completion|completed",
  duration: "duration|runtime|elapsed|runsfor",
};

export type TimeField = keyof typeof STEMS;

const HEADERS = Object.entries(STEMS).map(
  ([field, stems]) =>
    [
      field as TimeField,
      new RegExp(`^(?:${stems})(?:at|on|date)?(?:timestamp|time|ts)?(?:utc)?(?:in)?$`),
    ] as const,
);

const LONGEST_UNIT = "milliseconds".length;

export interface TimeHeader {
  readonly field: TimeField;
  /** The milliseconds in the unit that it names, if it names one. */
  readonly unit: number | undefined;
}

/** Reads headers such as `creation_time`, `Submitted at` and `Duration (min)`. */
export function timeHeader(header: string): TimeHeader | undefined {
  const text = squash(header);
  // The shortest ending first, or "created" would be "create", in days.
  for (let cut = text.length; cut > 0 && cut >= text.length - LONGEST_UNIT; cut--) {
    const unit = spanUnit(text.slice(cut));
    if (!unit && cut < text.length) continue;
    const [field] = HEADERS.find(([, pattern]) => pattern.test(text.slice(0, cut))) ?? [];
    if (field) return { field, unit };
  }
  return undefined;
}

/** With no column of arrivals, the starts are taken for them. */
export function bindTimeColumns(columns: readonly Column[]): Column[] {
  const fields = columns.map(({ type, header }) =>
    type === "unused" ? timeHeader(header)?.field : undefined,
  );
  if (!fields.includes("arrival")) fields[fields.indexOf("start")] = "arrival";
  const isSpare = (field: TimeField): boolean =>
    fields.includes("duration") && (field === "start" || field === "end");
  return columns.map((column, at) => {
    const field = fields[at];
    return field && !isSpare(field) ? { ...column, type: "field", field, rank: 0 } : column;
  });
}

/** As seconds since 1970 this is past the year 5000, and as milliseconds it is 1973. */
const MOST_BARE_SECONDS = 1e11;

/** In milliseconds. A unit in the cell wins over the header's, and with neither it is seconds. */
export function parseLength(
  text: string,
  mark: DecimalMark | undefined,
  headerUnit: number | undefined,
): Parsed<number> {
  const refuse = (cause: string): Parsed<number> => ({
    ok: false,
    problem: `${quoted(text)} ${cause}`,
  });
  if (!splitNumber(text)) {
    const span = parseSpan(text);
    return span.ok ? span : refuse(`cannot be read. ${span.problem}`);
  }
  const number = parseNumber(text, mark);
  if (!number.ok) return number;
  const [value, word] = [Number(number.value.digits), number.value.unit];
  const unit = word === "" ? (headerUnit ?? SECOND) : spanUnit(word);
  if (unit === undefined) return refuse("has no unit of time, such as s, min, h or d");
  if (value < 0) return refuse("is below zero");
  if (word === "" && !headerUnit && value > MOST_BARE_SECONDS) {
    return refuse('is too large for seconds. If it is milliseconds, add "(ms)" to the header');
  }
  return { ok: true, value: Math.round(value * unit) };
}

export interface Moment {
  readonly time: number;
  /** A date without a zone is `local`, and is read as UTC. */
  readonly form: "number" | "local" | "zoned";
}

/** A date and time, or a length of time from any fixed point. */
export function parseMoment(
  text: string,
  mark: DecimalMark | undefined,
  headerUnit: number | undefined,
  order: DateOrder | undefined,
): Parsed<Moment> {
  const length = parseLength(text, mark, headerUnit);
  if (length.ok) return { ok: true, value: { time: length.value, form: "number" } };
  const { point, comma } = splitNumber(text) ?? {};
  const date = parseDate(text, order);
  if (!date.ok) return point === undefined && comma === undefined ? date : length;
  const { time, hasZone } = date.value;
  return { ok: true, value: { time, form: hasZone ? "zoned" : "local" } };
}
