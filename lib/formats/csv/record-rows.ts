/** Separates the rows that are records from totals, notes and rows that do not fit the header. */
import { counted } from "@/lib/model/format";
import type { Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { columnsOf } from "./columns";
import { KEY_FIELD } from "./field-headers";
import { ROWS_PER_STEP } from "./limits";
import { filledCells, type Row } from "./rows";
import type { Table } from "./table";

/** "Total", "Subtotal:", "Total (12 nodes)", "Rack 1 total"; but not "total-recall". */
const TOTAL = /^(grand |sub-?)?totals?($|[ :(])| (sub-?)?total:?$/i;
const SUM = /^(sum|summe|gesamt|gesamtsumme|gesamtergebnis|totaal|totale|somme|合计|合計|总计):?$/i;
const NOTE =
  /^(#\s|\/\/\s|\*+\s|\(?\d+ (rows?|records?)\b|(notes?|source)\s*:|(generated|exported|printed|created|last updated)[ :]|page \d|end of )/i;

/** Why the row is not a record, if it is not. */
function asideIn(table: Table): (row: Row, isLast: boolean) => string | undefined {
  const fields = columnsOf(table.columns, "field");
  const keyIndex = fields.find(({ field }) => field === KEY_FIELD[table.kind])?.index ?? 0;
  const references = fields.filter(
    ({ field, index }) => index !== keyIndex && (field === "role" || field === "node"),
  );
  return (row, isLast) => {
    const first = row.cells.find((cell) => cell !== "") ?? "";
    if (NOTE.test(first) && !row.cells.some((cell) => cell !== first && /^\d/.test(cell))) {
      return `${quoted(first)} is a note`;
    }
    const title = row.cells[keyIndex] || first;
    if (!TOTAL.test(title) && !(isLast && SUM.test(title))) return undefined;
    // A sum has no role and no node, so a row that names one is a record with an unlucky name.
    const namesOne = references.some(
      ({ index }) => /\p{L}/u.test(row.cells[index] ?? "") && row.cells[index] !== title,
    );
    return namesOne ? undefined : `${quoted(title)} is a row of totals`;
  };
}

function overflowProblem({ columns, separator }: Table, row: Row): string {
  const cause =
    separator === ","
      ? "Put a value that holds a comma, such as 0,5, in quotes"
      : "Put a value that holds the separator in quotes";
  return `This row has ${row.cells.length} cells and the header ${columns.length}. ${cause}, or give the last column a header`;
}

export function* recordRows(table: Table): Steps<Row[]> {
  const { rows, columns, report } = table;
  const asideOf = asideIn(table);
  const lastFull = rows.findLast((row) => filledCells(row).length > 1);
  const records: Row[] = [];
  const short: Row[] = [];

  for (const [at, row] of rows.entries()) {
    const aside = asideOf(row, row === lastFull);
    if (aside) {
      report.warning(`${aside}, and is left out`, row.line);
    } else if (row.cells.length > columns.length) {
      report.error(overflowProblem(table, row), row.line);
    } else if (row.width === 1 && columns.length > 1 && /[\s,;|]/.test(row.cells[0] ?? "")) {
      const text = quoted(row.cells[0] ?? "");
      report.error(
        `${text} is one cell where the header has ${columns.length}. Separate its cells as the header does, or delete the line`,
        row.line,
      );
    } else {
      records.push(row);
      if (row.width < columns.length) short.push(row);
    }
    if (at % ROWS_PER_STEP === 0) yield;
  }

  if (short[0]) {
    report.warning(
      `There are fewer cells than headers in ${counted(short.length, "row")}, first here. The last cells are read as empty`,
      short[0].line,
    );
  }
  if (rows.length === 0) report.warning("There are no rows below the header", table.headerLine);
  return records;
}
