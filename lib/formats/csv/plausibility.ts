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

function checkUnit(sheet: Sheet, column: ColumnOf<"amount">): void {
  const { kind, rows, report } = sheet.table;
  const { resource, index } = column;
  const bare = rows
    .slice(0, SAMPLE_ROWS)
    .filter((row) => /\d$/.test(row.cells[index] ?? ""))
    .map((row) => ({ row, value: toPublic(resource, storedAmount(sheet, row, column)) }))
    .filter(({ value }) => value > 0)
    .sort((left, right) => left.value - right.value);
  const median = bare[Math.floor((bare.length - 1) / 2)];
  if (!median) return;

  const isSmall = isBytes(resource) && median.value < LEAST_MIB[kind];
  const isLarge = kind !== "roles" && median.value > (MOST.get(resource) ?? Infinity);
  if (!isSmall && !isLarge) return;
  const [read, likelier] = isBytes(resource)
    ? ["MiB", isSmall ? "GiB" : "bytes"]
    : ["cores", "milli"];
  report.warning(
    `${columnName(column)} has no unit, so it is read as ${read}, and ${median.value} ${read} is very ${isSmall ? "little" : "much"}. If another unit is meant, name it in the header, as in ${quoted(`${column.header} (${likelier})`)}`,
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
