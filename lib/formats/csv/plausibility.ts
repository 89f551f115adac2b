/** Warns of amounts that are valid, and yet probably not what was meant. */
import { toPublic, UNLIMITED } from "@/lib/model/amounts";
import type { CsvKind } from "@/lib/model/imports";
import { isBytes } from "@/lib/model/resources";
import { pace, type Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { columnName } from "./column-checks";
import type { ColumnOf } from "./columns";
import { KEY_FIELD } from "./field-headers";
import { type Row, SAMPLE_ROWS } from "./rows";
import type { Sheet } from "./sheet";

const LEAST_MIB: Record<CsvKind, number> = {
  nodes: 1_024,
  roles: 1_024,
  reservations: 128,
  workloads: 64,
};

/** Above these, for one node or one task, the figures are more likely bytes or millicores. */
const MOST: ReadonlyMap<string, number> = new Map([
  ["cpu", 499],
  ["memory", 32 * 1024 ** 2],
]);

function storedAmount(sheet: Sheet, row: Row, column: ColumnOf<"amount">): number {
  const amount = sheet.amount(row, column);
  return amount?.ok && amount.value !== UNLIMITED ? amount.value : 0;
}

/** Two sides of a resource this far apart are more likely in one unit than in two. */
const MOST_BETWEEN_SIDES = 500;

interface Figure {
  readonly row: Row;
  /** In cores or MiB. */
  readonly value: number;
}

function isBare(row: Row, { unit, header, index }: ColumnOf<"amount">): boolean {
  return unit === "" && !/\(cores\)/i.test(header) && /\d$/.test(row.cells[index] ?? "");
}

/** The median of the column's amounts above 0, of those either with a unit or without. */
function medianOf(sheet: Sheet, column: ColumnOf<"amount">, bare: boolean): Figure | undefined {
  const figures = sheet.table.rows
    .slice(0, SAMPLE_ROWS)
    .filter((row) => isBare(row, column) === bare)
    .map((row) => ({ row, value: toPublic(column.resource, storedAmount(sheet, row, column)) }))
    .filter(({ value }) => value > 0)
    .sort((left, right) => left.value - right.value);
  return figures[Math.floor((figures.length - 1) / 2)];
}

interface Doubt {
  readonly isSmall: boolean;
  /** The column with a unit that makes the value implausible, if it is not so by itself. */
  readonly beside?: ColumnOf<"amount">;
}

function doubtAbout(sheet: Sheet, column: ColumnOf<"amount">, value: number): Doubt | undefined {
  const { kind } = sheet.table;
  const { resource } = column;
  if (isBytes(resource) && value < LEAST_MIB[kind]) return { isSmall: true };
  if (kind !== "roles" && value > (MOST.get(resource) ?? Infinity)) return { isSmall: false };

  for (const beside of sheet.amountColumns) {
    const isOtherSide = beside.resource === resource && beside.side !== column.side;
    const isItsMemory =
      resource === "disk" && beside.resource === "memory" && beside.side === column.side;
    const other = isOtherSide || isItsMemory ? medianOf(sheet, beside, false)?.value : undefined;
    if (other === undefined) continue;
    if (isOtherSide && value >= other * MOST_BETWEEN_SIDES) return { isSmall: false, beside };
    if (isOtherSide && isBytes(resource) && other >= value * MOST_BETWEEN_SIDES) {
      return { isSmall: true, beside };
    }
    // A task may well have less disk than memory, and MiB beside MiB is then no surprise.
    if (isItsMemory && value < other && (kind === "nodes" || beside.unit !== "MiB")) {
      return { isSmall: true, beside };
    }
  }
  return undefined;
}

function checkUnit(sheet: Sheet, column: ColumnOf<"amount">): void {
  const median = medianOf(sheet, column, true);
  const doubt = median && doubtAbout(sheet, column, median.value);
  if (!median || !doubt) return;
  const { isSmall, beside } = doubt;
  const [read, likelier] = isBytes(column.resource)
    ? ["MiB", isSmall ? "GiB" : "bytes"]
    : ["cores", "milli"];
  const verdict = `very ${isSmall ? "little" : "much"}${beside ? ` beside ${quoted(beside.header)}` : ""}`;
  sheet.table.report.warning(
    `${columnName(column)} has no unit, so it is read as ${read}, and ${median.value} ${read} is ${verdict}. If another unit is meant, name it in the header, as in ${quoted(`${column.header} (${likelier})`)}`,
    median.row.line,
  );
}

/** Finds a row of totals whatever it is called. A role may well hold the sum of the others. */
function* checkLastRow(sheet: Sheet): Steps<void> {
  const { kind, rows, report } = sheet.table;
  const last = rows.at(-1);
  if (!last || kind === "roles" || rows.length < 3) return;
  const columns = sheet.amountColumns.filter((column) => storedAmount(sheet, last, column) > 0);
  if (columns.length === 0) return;

  for (const column of columns) {
    let sum = 0;
    yield* pace(rows, (row) => (sum += storedAmount(sheet, row, column)));
    if (sum !== 2 * storedAmount(sheet, last, column)) return;
  }
  const name = last.cells[sheet.fields.get(KEY_FIELD[kind])?.index ?? 0] ?? "";
  report.warning(
    `The amounts of ${quoted(name)} are the sums of the rows above. If it is a row of totals, delete it, or it is imported like the others`,
    last.line,
  );
}

export function* checkPlausibility(sheet: Sheet): Steps<void> {
  for (const column of sheet.amountColumns) {
    if (column.unit === "") checkUnit(sheet, column);
    yield;
  }
  yield* checkLastRow(sheet);
}
