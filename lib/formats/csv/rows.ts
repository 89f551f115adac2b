/** Text to rows of tidy cells, each with the line on which it starts. */
import Papa from "papaparse";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { countLineBreaks } from "../text";
import { isEscaped } from "@/lib/model/csv-writing";

export interface Row {
  readonly line: number;
  /** Trimmed, and without the empty ones at the end. */
  readonly cells: readonly string[];
  /** The number of cells as written. */
  readonly width: number;
  /** Why the row cannot be read. Nothing after it can be trusted either. */
  readonly problem?: string;
}

interface RawRow {
  readonly cells: string[];
  readonly end: number;
  readonly error: Papa.ParseError | undefined;
}

/** How many rows are looked at to judge what a column holds. */
export const SAMPLE_ROWS = 1_000;

const WINDOW = 16 * 1024;

/** The text with the spacing that it would have if it were read from a cell. */
export function tidySpacing(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[\u00A0\u2007\u2009\u202F]/g, " ")
    .replace(/[\u200B\uFEFF]/g, "")
    .trim();
}

/** Plain ASCII with no space or quote, as most cells are, needs nothing done. */
function tidy(raw: string): string {
  if (isEscaped(raw)) return tidySpacing(raw.slice(1));
  if (!/[^!#-~]/.test(raw)) return raw;
  const cell = tidySpacing(raw);
  // A quote after padding, and Excel's ="007", reach us still in their quotes.
  const wrapped = cell.endsWith('"') && /^(\s+|=)"/.test(raw) && /^=?"(.*)"$/.exec(cell);
  return wrapped ? (wrapped[1] ?? "").replaceAll('""', '"').trim() : cell;
}

/** Papa sees a quote only at a cell's very start, so it splits `a, "b, c"` within the quotes. */
function rejoinPadded(cells: readonly string[], separator: string): string[] {
  const joined: string[] = [];
  for (let at = 0; at < cells.length; at++) {
    let end = at;
    if (/^ +"/.test(cells[at] ?? "")) {
      let open = hasOddQuotes(cells[at]);
      while (open && ++end < cells.length) open = !hasOddQuotes(cells[end]);
    }
    joined.push(end === at ? (cells[at] ?? "") : cells.slice(at, end + 1).join(separator));
    at = end;
  }
  return joined;
}

function hasOddQuotes(cell: string = ""): boolean {
  return cell.split('"').length % 2 === 0;
}

function problemWith({ error }: RawRow, cells: readonly string[]): string | undefined {
  if (error?.code === "MissingQuotes") return 'A quote (") opens in this row and is never closed';
  if (error) return 'A quoted cell goes on after its closing quote. Write a quote within it as ""';
  if (cells.length > LIMITS.csvColumns) {
    return `This row is past the limit of ${LIMITS.csvColumns} columns`;
  }
  return undefined;
}

/** The rows that lie wholly within `size` characters of `start`. */
function parseWindow(text: string, start: number, size: number, separator: string): RawRow[] {
  const rows: RawRow[] = [];
  const part = text.slice(start, start + size);
  const isPadded = part.includes(' "');
  Papa.parse<string[]>(part, {
    delimiter: separator,
    newline: "\n",
    step: ({ data, errors, meta }) => {
      const cells = isPadded ? rejoinPadded(data, separator) : data;
      rows.push({ cells, end: start + meta.cursor, error: errors[0] });
    },
  });
  if (start + size < text.length) rows.pop();
  return rows;
}

/** Gives the rows that are not empty, a window of text at a time, so that the caller can pause. */
export function* rowBatches(text: string, separator: string): Generator<Row[], void, void> {
  let [offset, line, size] = [0, 1, WINDOW];
  const stop = (problem: string): Row[] => [{ line, cells: [], width: 0, problem }];

  while (offset < text.length) {
    if (line > LIMITS.csvLines) {
      return yield stop(`The file is past the limit of ${formatNumber(LIMITS.csvLines)} lines`);
    }
    // Papa drops a leading byte-order mark without counting it, and joined files have several.
    while (text[offset] === "\uFEFF") offset++;
    const parsed = parseWindow(text, offset, size, separator);
    if (parsed.length === 0 && size >= LIMITS.csvRowCharacters) {
      const most = formatNumber(LIMITS.csvRowCharacters);
      return yield stop(
        `This row is past the limit of ${most} characters, or a quote (") in it is never closed`,
      );
    }
    size = parsed.length === 0 ? size * 2 : WINDOW;

    const rows: Row[] = [];
    for (const raw of parsed) {
      const cells = raw.cells.slice(0, raw.cells.findLastIndex(Boolean) + 1).map(tidy);
      while (cells.at(-1) === "") cells.pop();
      const problem = problemWith(raw, cells);
      if (cells.length > 0 || problem) rows.push({ line, cells, width: raw.cells.length, problem });
      line += countLineBreaks(text, offset, raw.end);
      offset = raw.end;
    }
    yield rows;
  }
}

/**
 * A copy, for a cell that is to be kept. The cell itself is a slice of the file's text, which it
 * would hold in memory, and which makes it several times slower to compare and to look up.
 */
export function detached(cell: string): string {
  return JSON.parse(JSON.stringify(cell)) as string;
}

export function filledCells(row: Row): string[] {
  return row.cells.filter((cell) => cell !== "");
}
