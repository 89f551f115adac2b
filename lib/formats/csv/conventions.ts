/** Settles a file's decimal mark and date order from the cells that can be read only one way. */
import { isBytes } from "@/lib/model/resources";
import { pace, type Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { type Column, isComputed } from "./columns";
import { orderShownBy } from "./dates";
import { markShownBy } from "./numbers";
import type { Table } from "./table";
import type { CsvOptions, DateOrder, DecimalMark } from "./types";

export interface Conventions {
  /** Undefined where nothing settles it. */
  readonly decimalFor: (column: Column, text: string) => DecimalMark | undefined;
  readonly dateOrder: DateOrder | undefined;
}

/** Each convention that a cell shows, with the first cell to show it. */
function* evidence<Convention>(
  { rows }: Table,
  columns: readonly Column[],
  shownBy: (text: string) => Convention | undefined,
): Steps<Map<Convention, string>> {
  const found = new Map<Convention, string>();
  yield* pace(rows, ({ cells, line }) => {
    for (const { index } of columns) {
      const text = cells[index] ?? "";
      const shown = shownBy(text);
      if (shown && !found.has(shown)) found.set(shown, `${quoted(text)} on line ${line}`);
    }
  });
  return found;
}

function settle<Convention>(
  { report }: Table,
  found: Map<Convention, string>,
  noun: string,
): Convention | undefined {
  if (found.size < 2) return [...found.keys()][0];
  report.warning(`The file mixes two ${noun}: ${[...found.values()].join(" and ")}`);
  return undefined;
}

function isField(column: Column, ...fields: readonly string[]): boolean {
  return column.type === "field" && fields.includes(column.field);
}

const MOMENTS = ["arrival", "start", "end"];

/** Whether three decimals are at home in the column: 1.125 cores are, and 1.024 MiB are not. */
function takesFractions(column: Column): boolean {
  if (column.type !== "amount") return isField(column, "weight", "duration", ...MOMENTS);
  if (isBytes(column.resource)) return column.unit === "GiB" || column.unit === "TiB";
  return column.resource !== "gpu" && column.unit === "";
}

export function* findConventions(table: Table, options: CsvOptions): Steps<Conventions> {
  const numeric = table.columns.filter(
    (column) =>
      column.type === "amount" || isField(column, "replicas", "weight", "duration", ...MOMENTS),
  );
  const dated = table.columns.filter((column) => isField(column, "expiresAt", ...MOMENTS));
  const marks = yield* evidence(table, options.decimal ? [] : numeric, markShownBy);
  const orders = yield* evidence(table, options.dateOrder ? [] : dated, orderShownBy);
  const decimal = options.decimal ?? settle(table, marks, "decimal marks");

  // Where the comma separates cells, a point is a decimal point unless something speaks against it.
  const pointIsLikely = table.separator === "," && marks.size === 0;
  // A table's export never groups thousands, so there 95.367 MiB is a fraction too.
  const isExport = table.columns.some(({ header }) => isComputed(header));
  return {
    decimalFor: (column, text) =>
      decimal ??
      (pointIsLikely && (isExport || takesFractions(column)) && !/[,，]/.test(text)
        ? "point"
        : undefined),
    dateOrder: options.dateOrder ?? settle(table, orders, "orders of day and month"),
  };
}
