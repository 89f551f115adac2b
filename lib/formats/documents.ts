/** Files of JSON, which are known by their shape once they are parsed. */
import { visit } from "jsonc-parser";
import type { z } from "zod";
import { parseOrRefuse } from "@/lib/model/parse";
import { isRefusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { parseJson, requireSmallRecord, syntaxProblem } from "./json";
import { faultOf, type FileReport, type Report } from "./report";
import { readText } from "./text";
import type { UploadedFile } from "./upload";

export interface JsonDocument {
  readonly file: string;
  readonly report: FileReport;
  readonly value: unknown;
}

/** The members of an object. Anything else has none. */
export function membersOf(value: unknown): Readonly<Record<string, unknown>> {
  return value instanceof Object && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

/** `JSON.parse` does not always say where. */
function reportSyntax(text: string, report: FileReport): void {
  const found = new Error();
  const onError: Parameters<typeof visit>[1]["onError"] = (code, _at, _length, linesAbove) => {
    report.error(syntaxProblem(code), linesAbove + 1);
    throw found;
  };
  try {
    visit(text, { onError }, { disallowComments: true });
    report.error("This is not valid JSON");
  } catch (error) {
    if (error !== found) throw error;
  }
}

/** Of Mesos's event stream, saved a record to a line or as it was sent, only the first is read. */
function firstRecordOf(text: string, report: FileReport): string {
  const records = text.trimStart().replace(/^\d+\n/, "");
  const [line = ""] = records.split("\n", 1);
  const end = line.lastIndexOf("}") + 1;
  if (end === 0 || !/"type": ?"SUBSCRIBED"/.test(line)) return text;
  if (records.slice(end).trim()) {
    report.info(
      "This is an event stream. Its first record is read, and the events after it are not",
    );
  }
  return line.slice(0, end);
}

/** Undefined once its fault is reported. `reserve` is as for `parseJson`. */
export function* readDocument(
  { name: file, bytes }: UploadedFile,
  all: Report,
  reserve: (bytes: number) => void,
): Steps<JsonDocument | undefined> {
  const report = all.about(file);
  const whole = readText(bytes, report);
  if (whole === undefined) return undefined;
  if (whole.startsWith("HTTP/")) {
    report.error("This begins with the headers of an HTTP reply. Save it without curl's -i", 1);
    return undefined;
  }
  const text = firstRecordOf(whole, report);
  try {
    return { file, report, value: yield* parseJson(text, reserve) };
  } catch (error) {
    if (!isRefusal(error) || error.code !== "invalid") throw error;
    reportSyntax(text, report);
    return undefined;
  }
}

/** Undefined once its first fault is reported, under `path`, such as `slaves[3]`. */
export function readValue<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  path: string,
  report: FileReport,
): z.output<Schema> | undefined {
  try {
    return parseOrRefuse(schema, value);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    report.error(faultOf(error, path));
    return undefined;
  }
}

/** A list that may be absent. */
export function listAt(value: unknown, path: string, report: FileReport): readonly unknown[] {
  if (Array.isArray(value)) return value;
  if (value !== undefined && value !== null) report.error(`${path}: This must be a list`);
  return [];
}

/** The sound members of a list of small records. The others are reported. */
export function* readEach<Schema extends z.ZodType>(
  schema: Schema,
  list: unknown,
  path: string,
  report: FileReport,
): Steps<z.output<Schema>[]> {
  const items: z.output<Schema>[] = [];
  for (const [at, value] of listAt(list, path, report).entries()) {
    requireSmallRecord(value, { field: `${path}[${at}]` });
    const item = readValue(schema, value, `${path}[${at}]`, report);
    if (item !== undefined) items.push(item);
    yield;
  }
  return items;
}
