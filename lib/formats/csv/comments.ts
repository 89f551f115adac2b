/** Tells a "#" that comments a row out from one that begins a value, as in the asset number "#12". */
import { pace, type Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { columnName } from "./column-checks";
import type { Column } from "./columns";
import type { Row } from "./rows";
import type { Table } from "./table";

export const FORMULA_ERROR = /^#(N\/A|[A-Z/0]+[!?])$/;
/** A mark that stands apart from what follows, or one before an exported reservation's id. */
const PLAIN_MARK = /^#($|[\s#])/;
const MARKED_ID = /^#r\d+$/;
const NUMBERED = /^#\d+$/;

interface Mark {
  readonly column: Column;
  readonly cell: string;
}

/** The row's first cell, past any margin of empty columns, if it begins with "#". */
function markOf({ columns }: Table, { cells }: Row): Mark | undefined {
  const column = columns.find(({ header, index }) => header !== "" || cells[index]);
  const cell = (column && cells[column.index]) ?? "";
  return column && cell.startsWith("#") && !FORMULA_ERROR.test(cell) ? { column, cell } : undefined;
}

function mayBeValue({ column, cell }: Mark): boolean {
  if (PLAIN_MARK.test(cell) || column.type === "amount") return false;
  if (column.type !== "field") return true;
  if (column.field === "id") return !MARKED_ID.test(cell);
  return column.field === "note" || column.field === "principal";
}

/** The first cell of a row that is surely commented out. */
export function commentIn(table: Table, row: Row): string | undefined {
  const mark = markOf(table, row);
  return mark && !mayBeValue(mark) ? mark.cell : undefined;
}

/** Of the rows taken for records, refuses those that may as well be commented out. */
export function* checkDoubtfulMarks(table: Table, records: readonly Row[]): Steps<void> {
  const marks: (Mark & { line: number })[] = [];
  yield* pace(records, (row) => {
    const mark = markOf(table, row);
    if (mark) marks.push({ ...mark, line: row.line });
  });
  const [first] = marks;
  if (!first) return;
  if (marks.length === records.length && marks.every(({ cell }) => NUMBERED.test(cell))) {
    const message = `${columnName(first.column)}: cells such as ${quoted(first.cell)} are read as values, not as comments`;
    return table.report.warning(message, first.line);
  }
  yield* pace(marks, ({ column, cell, line }) =>
    table.report.error(
      `${columnName(column)}: ${quoted(cell)} may be a value, or comment the row out. Put a space after the # for a comment, or another column first for a value`,
      line,
    ),
  );
}
