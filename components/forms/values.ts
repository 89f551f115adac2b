/** Between what a form's fields hold and the members of a command. A field is named as its member is. */
import { type Amounts, type Limits, UNLIMITED } from "@/lib/model/amounts";
import { displayUnit, editableAmount } from "@/lib/model/format";
import { parsePorts, type PortRange } from "@/lib/model/ports";
import { EVERY_NODE, type Labels } from "@/lib/model/records";
import type { Parsed } from "@/lib/model/refusal";
import { isBytes } from "@/lib/model/resources";
import { FormError } from "./api";

export type Values = Readonly<Record<string, string>>;

export const FOCUSABLE_FIELD =
  ":is(input, select, textarea):not([type=hidden], [type=radio]:not(:checked), :disabled)";

export function valuesOf(form: HTMLFormElement): Values {
  const passwords = [...form.querySelectorAll<HTMLInputElement>("[type=password]")].map(
    ({ name }) => name,
  );
  return Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [
      name,
      passwords.includes(name) ? String(value) : String(value).trim(),
    ]),
  );
}

/** Undefined when the field is empty. */
export function readText(values: Values, field: string): string | undefined {
  return values[field] || undefined;
}

export function requireText(values: Values, field: string, what: string): string {
  const text = readText(values, field);
  if (text === undefined) throw new FormError(`Give ${what}.`, field);
  return text;
}

/** Only plain decimals: `Number` would also take "0x10" and "". */
export function numberFrom(text: string): number | undefined {
  return /^-?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : undefined;
}

export function readNumber(values: Values, field: string): number | undefined {
  const text = readText(values, field);
  if (text === undefined) return undefined;
  const number = numberFrom(text);
  if (number === undefined) throw new FormError(`"${text}" is not a number.`, field);
  return number;
}

/** A percentage, as a fraction. `range` puts `isAllowed` in words. */
export function readFraction(
  values: Values,
  field: string,
  isAllowed: (percent: number) => boolean,
  range: string,
): number {
  const percent = readNumber(values, field) ?? NaN;
  if (!isAllowed(percent)) throw new FormError(`Give a percentage ${range}.`, field);
  return percent / 100;
}

export function readReplicas(values: Values): number | typeof EVERY_NODE {
  if (values.everyNode) return EVERY_NODE;
  requireText(values, "replicas", "the number of replicas");
  return readNumber(values, "replicas") ?? 0;
}

/** A bare number is in the unit that the pages show, which for bytes is not the API's. */
export function withUnit(resource: string, text: string): string {
  return isBytes(resource) && /[\d.]$/.test(text) ? text + displayUnit(resource).name : text;
}

/** The filled fields named `prefix.resource`, units and all: the server reads them. */
export function readAmounts(values: Values, prefix: string): Record<string, string> | undefined {
  const filled = Object.entries(values).flatMap(([field, text]) => {
    const resource = field.slice(prefix.length + 1);
    return field.startsWith(`${prefix}.`) && text ? [[resource, withUnit(resource, text)]] : [];
  });
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}

export function amountTexts(amounts: Amounts | Limits = {}): Values {
  return Object.fromEntries(
    Object.entries(amounts).map(([resource, amount]) => [
      resource,
      amount === UNLIMITED ? amount : editableAmount(resource, amount),
    ]),
  );
}

export function readList<Item>(
  values: Values,
  field: string,
  parse: (text: string) => Parsed<readonly Item[]>,
): Item[] {
  const items = parse(values[field] ?? "");
  if (!items.ok) throw new FormError(`${items.problem}.`, field);
  return [...items.value];
}

export function readPorts(values: Values): PortRange[] {
  return readList(values, "ports", parsePorts);
}

/** One of `options`, or undefined for the empty choice. */
export function readChoice<Option extends string>(
  values: Values,
  field: string,
  options: readonly Option[],
): Option | undefined {
  return options.find((option) => option === values[field]);
}

export function readLines(values: Values, field: string): string[] {
  return (values[field] ?? "")
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** One `key=value` to a line. */
export function readLabels(values: Values, field: string): Labels {
  const labels = new Map<string, string>();
  for (const line of readLines(values, field)) {
    const at = line.indexOf("=");
    if (at < 1) throw new FormError(`Write "${line}" as key=value.`, field);
    const key = line.slice(0, at).trim();
    if (labels.has(key)) throw new FormError(`The label "${key}" is given twice.`, field);
    labels.set(key, line.slice(at + 1).trim());
  }
  return Object.fromEntries(labels);
}

export function labelsText(labels: Labels): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join("\n");
}

/** Text cannot hold every label exactly, so untouched ones are kept as they are. */
export function readEditedLabels(values: Values, initial: Labels = {}): Labels {
  return values.labels === labelsText(initial).trim() ? initial : readLabels(values, "labels");
}

/** A moment as a `datetime-local` input holds it: in the reader's zone, to the minute. */
export function timeText(time: number | undefined): string {
  if (time === undefined) return "";
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** An expiry that was not touched keeps its seconds, which the input cannot show. */
export function readExpiry(values: Values, initial?: number): string | undefined {
  const text = readText(values, "expiresAt");
  if (text === undefined) return undefined;
  const time = new Date(initial !== undefined && text === timeText(initial) ? initial : text);
  if (Number.isNaN(time.getTime())) throw new FormError("This is not a date.", "expiresAt");
  return time.toISOString();
}
