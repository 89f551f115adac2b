/** An uploaded file as a kind, columns and rows. */
import { counted, formatNumber } from "@/lib/model/format";
import { CSV_KINDS, type CsvKind } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import type { Steps } from "@/lib/model/steps";
import { type FileReport, quoted } from "../report";
import { readText } from "../text";
import { bindColumns, type Column } from "./columns";
import { KEY_FIELD } from "./field-headers";
import { foreignBytesProblem, foreignTextProblem } from "./foreign";
import {
  evidenceFor,
  findHeaderRow,
  type HeaderRow,
  joinUnitsRow,
  likeliestKinds,
  SEPARATOR_LINE,
} from "./header-row";
import { filledCells, type Row, rowBatches, SAMPLE_ROWS } from "./rows";
import type { CsvOptions } from "./types";
import type { UploadedFile } from "../upload";

export interface Table {
  readonly file: string;
  readonly report: FileReport;
  readonly kind: CsvKind;
  readonly separator: string;
  readonly headerLine: number;
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  /** Those that are not taken for records: titles, and once `withRecordRows` has been, notes and totals. */
  readonly leftOut: readonly Row[];
}

/** What is left of the limit on rows, which the files of an import share. */
export interface RowBudget {
  left: number;
}

const SAVE_AS_UTF8 = 'Save the file with the encoding UTF-8 ("CSV UTF-8" in Excel)';

function textOf({ bytes }: UploadedFile, report: FileReport): string | undefined {
  const foreign = foreignBytesProblem(bytes);
  if (!foreign) return readText(bytes, report, SAVE_AS_UTF8);
  report.error(foreign);
  return undefined;
}

function reportNoHeader(text: string, key: string | undefined, report: FileReport): void {
  const start = text.search(/\S/);
  if (start < 0) return report.error("The file is empty");
  const [first] = rowBatches(text, ",").next().value ?? [];
  const [opening = ""] = text.slice(start, start + 200).split("\n");
  const wanted = key ? `"${key}"` : '"name", "node" or "role"';
  report.error(
    `No header row was found: it needs a column ${wanted}, with commas, semicolons, tabs or | between the columns. The file starts ${quoted(opening)}`,
    first?.line,
  );
}

function kindOf(
  { kind }: UploadedFile,
  header: Row,
  { roleColumn, key }: CsvOptions,
  report: FileReport,
): CsvKind | undefined {
  if (key) return kind;
  const kinds = likeliestKinds(header, roleColumn);
  const [likeliest] = kinds;
  if (kind) {
    const lead = evidenceFor(likeliest ?? kind, header, roleColumn);
    if (lead > evidenceFor(kind, header, roleColumn) + 1) {
      const message = `The file was sent as ${kind}, but its headers look like those of ${likeliest}`;
      report.warning(message, header.line);
    }
    return kind;
  }
  if (kinds.length === 1) return likeliest;
  const fields = kinds.map((name) => `"${name}"`).join(" or ");
  report.error(
    `The headers do not tell whether these are ${kinds.join(" or ")}. Send the file in the field ${fields} instead of "file"`,
    header.line,
  );
  return undefined;
}

function reportTitles(titles: readonly Row[], report: FileReport): void {
  const [first] = titles;
  if (!first) return;
  const looksLikeData = titles.some((row) => filledCells(row).length > 2);
  report[looksLikeData ? "warning" : "info"](
    `Left out ${counted(titles.length, "row")} above the header, from ${quoted(filledCells(first).join(", "))}`,
    first.line,
  );
}

function repeats(header: Row, row: Row): boolean {
  return (
    row.cells.length === header.cells.length &&
    row.cells.every((cell, index) => cell.toLowerCase() === header.cells[index]?.toLowerCase())
  );
}

function* readBody(
  text: string,
  { separator, row: header }: HeaderRow,
  budget: RowBudget,
  report: FileReport,
): Steps<{ rows: Row[]; titles: Row[] } | undefined> {
  const titles: Row[] = [];
  const rows: Row[] = [];
  for (const batch of rowBatches(text, separator)) {
    for (const row of batch) {
      if (row.line < header.line) {
        if (!SEPARATOR_LINE.test(row.cells.join(separator))) titles.push(row);
      } else if (row.problem) {
        report.error(row.problem, row.line);
        return undefined;
      } else if (row.line === header.line) {
        reportTitles(titles, report);
      } else if (--budget.left < 0) {
        const most = formatNumber(LIMITS.rowsPerImport);
        report.error(`The import is past the limit of ${most} rows. Send it in parts`, row.line);
        return undefined;
      } else if (!repeats(header, row)) {
        rows.push(row);
      }
    }
    yield;
  }
  return { rows, titles };
}

/** Undefined once the reason has been reported. */
export function* readTable(
  file: UploadedFile,
  options: CsvOptions,
  budget: RowBudget,
  report: FileReport,
): Steps<Table | undefined> {
  const text = textOf(file, report);
  if (text === undefined) return undefined;
  const foreign = foreignTextProblem(text);
  if (foreign) {
    report.error(foreign);
    return undefined;
  }
  const header = yield* findHeaderRow(text, file.kind ? [file.kind] : CSV_KINDS, options);
  if (!header) {
    reportNoHeader(text, options.key?.name ?? (file.kind && KEY_FIELD[file.kind]), report);
    return undefined;
  }
  const body = yield* readBody(text, header, budget, report);
  const kind = body && kindOf(file, header.row, options, report);
  if (!body || !kind) return undefined;

  const [{ separator, row }, { rows, titles: leftOut }] = [header, body];
  const withUnits = joinUnitsRow(kind, row, rows[0]);
  if (withUnits) rows.shift();
  const sample = rows.slice(0, SAMPLE_ROWS);
  const columns = bindColumns(kind, withUnits ?? row.cells, options.roleColumn, sample);
  return { file: file.name, report, kind, separator, headerLine: row.line, columns, rows, leftOut };
}
