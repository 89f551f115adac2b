/** Finds a file's separator, its header row and, where that is not given, its kind. */
import { CSV_KINDS, type CsvKind } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import type { Steps } from "@/lib/model/steps";
import { bindColumns, type Column, targetOf } from "./columns";
import { KEY_FIELD, squash } from "./field-headers";
import { filledCells, type Row, rowBatches } from "./rows";
import type { CsvOptions } from "./types";

export interface HeaderRow {
  readonly separator: string;
  readonly row: Row;
}

const SEPARATORS = [",", ";", "\t", "|"];

/** Excel's first line, which names the separator. */
export const SEPARATOR_LINE = /^"?sep=(.)?"?[,;\t| ]*$/i;

function separatorsToTry(text: string): readonly string[] {
  const [firstLine = ""] = text.slice(0, 1_000).split("\n");
  const named = SEPARATOR_LINE.exec(firstLine)?.[1];
  return named && named !== '"' ? [named, ...SEPARATORS] : SEPARATORS;
}

/** The columns that a kind understands in this row; none if the kind's key is not among them. */
function understood(kind: CsvKind, row: Row, { roleColumn, key }: CsvOptions): Column[] {
  const columns = bindColumns(kind, row.cells, roleColumn);
  const isKey = (column: Column): boolean =>
    key ? key.matches(column.header) : targetOf(column) === KEY_FIELD[kind];
  if (!columns.some(isKey)) return [];
  return columns.filter((one) => one.type === "field" || one.type === "amount" || isKey(one));
}

/**
 * The first row with a key and one more known column. Failing that, the widest with a key, as a
 * title may be a key by chance.
 */
export function* findHeaderRow(
  text: string,
  kinds: readonly CsvKind[],
  options: CsvOptions,
): Steps<HeaderRow | undefined> {
  const opening = text.slice(0, LIMITS.csvRowCharacters);
  let best: { header: HeaderRow; score: number } | undefined;
  for (const separator of separatorsToTry(text)) {
    let seen = 0;
    search: for (const batch of rowBatches(opening, separator)) {
      yield;
      for (const row of batch) {
        if (seen++ > LIMITS.csvRowsAboveHeader) break search;
        const cells = row.cells.slice(0, LIMITS.csvColumns);
        const known = Math.max(
          ...kinds.map((kind) => understood(kind, { ...row, cells }, options).length),
        );
        if (known > 1) return { separator, row };
        const score = filledCells(row).length + (row.width > 1 ? 0.5 : 0);
        if (known === 1 && score > (best?.score ?? 0)) best = { header: { separator, row }, score };
        yield;
      }
    }
  }
  return best?.header;
}

/** The headers with their units, if the row below them holds nothing but units and dashes. */
export function joinUnitsRow(
  kind: CsvKind,
  header: Row,
  below: Row | undefined,
): string[] | undefined {
  const units = below?.cells.map(squash) ?? [];
  if (!below || units.length > header.cells.length) return undefined;
  const joined = header.cells.map((cell, at) =>
    units[at] ? `${cell} (${below.cells[at]})` : cell,
  );
  const columns = bindColumns(kind, joined, undefined);
  return columns.every(({ type, index }) => !units[index] || type === "amount")
    ? joined
    : undefined;
}

/** How many of the headers speak for a kind. A fallback such as "team" could be anyone's. */
export function evidenceFor(kind: CsvKind, row: Row, roleColumn: string | undefined): number {
  const telling = understood(kind, row, { roleColumn }).filter(
    (column) => column.type !== "field" || column.rank <= 0 || squash(column.header) === "name",
  );
  const targets = new Set(telling.map(targetOf));
  return kind === "reservations" && !targets.has("role") ? 0 : targets.size;
}

/** The kinds that the headers suit best. The file's kind is known when there is just one. */
export function likeliestKinds(row: Row, roleColumn: string | undefined): CsvKind[] {
  const evidence = CSV_KINDS.map((kind) => evidenceFor(kind, row, roleColumn));
  return CSV_KINDS.filter((_, at) => evidence[at] === Math.max(...evidence));
}
