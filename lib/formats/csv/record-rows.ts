/** Separates the rows that are records from totals, notes and rows that do not fit the header. */
import { counted } from "@/lib/model/format";
import { pace, type Steps } from "@/lib/model/steps";
import { quoted } from "../report";
import { columnName } from "./column-checks";
import { type ColumnOf, columnsOf } from "./columns";
import { checkDoubtfulMarks, commentIn, FORMULA_ERROR } from "./comments";
import { KEY_FIELD } from "./field-headers";
import { filledCells, type Row } from "./rows";
import type { Table } from "./table";

/** "Total", "Subtotal:", "Total (12 nodes)", "Rack 1 total"; but not "total-recall". */
const TOTAL = /^(grand |sub-?)?totals?($|[ :(])| (sub-?)?total:?$/i;
/** These could be names, so they count only at the foot. */
const FOOT_TOTAL = /^(sum|average|summe|gesamt(summe|ergebnis)?|totaal|totale|somme|合[计計]):?$/i;
const NOTE =
  /^(#\s|\/\/|\*+\s|```|[-=_+|: ]{3,}$|\(?\d+ (rows?|records?)\b|(notes?|source)\s*:|(generated|exported|printed|created|last updated)[ :]|page \d|end of )/i;
const LONGEST_FOOT = 20;

interface Layout {
  readonly table: Table;
  readonly fields: readonly ColumnOf<"field">[];
  readonly keyIndex: number;
}

/** Why the row is not a record, if it is not. */
function asideReason(
  { table, fields, keyIndex }: Layout,
  row: Row,
  atFoot: boolean,
): string | undefined {
  const first = row.cells.find((cell) => cell !== "") ?? "";
  if (NOTE.test(first) && !row.cells.some((cell) => cell !== first && /^\d/.test(cell))) {
    return `${quoted(first)} is a note`;
  }
  const title = row.cells[keyIndex] || first;
  if (keyIndex === 0 && title.startsWith("#") && !FORMULA_ERROR.test(title)) {
    return `${quoted(title)} is commented out`;
  }
  const comment = commentIn(table, row);
  if (comment) return `${quoted(comment)} is commented out`;
  if (!TOTAL.test(title) && !(atFoot && FOOT_TOTAL.test(title))) return undefined;
  // A sum has no role, node or state, so a row that names one is a record with an unlucky name.
  const namesOne = fields.some(({ field, index }) => {
    const cell = row.cells[index] ?? "";
    return ["role", "node", "state"].includes(field) && cell !== title && /\p{L}|^\*$/u.test(cell);
  });
  return namesOne ? undefined : `${quoted(title)} is a row of totals`;
}

function shapeProblem({ table, fields }: Layout, { cells, width }: Row): string | undefined {
  const { columns, separator } = table;
  if (cells.length > columns.length) {
    const example = separator === "," ? "a comma, such as 0,5," : "the separator";
    return `This row has ${cells.length} cells and the header ${columns.length}. Put a value that holds ${example} in quotes, or give the last column a header`;
  }
  const [first = ""] = cells;
  if (width === 1 && columns.length > 1 && /[\s,;|]/.test(first)) {
    return `${quoted(first)} is one cell where the header has ${columns.length}. Separate its cells as the header does, or delete the line`;
  }
  const broken = fields.find(({ index }) => FORMULA_ERROR.test(cells[index] ?? ""));
  return broken && `${columnName(broken)}: ${cells[broken.index]} is a spreadsheet's error value`;
}

/** A cell too few or too many shifts the ones after it, and cannot be told from an empty one. */
function* warnOfUnevenRows({ columns, report }: Table, rows: readonly Row[]): Steps<void> {
  const byWidth = new Map<number, { count: number; line: number }>();
  yield* pace(rows, ({ width, line }) => {
    const group = byWidth.get(width) ?? { count: 0, line };
    group.count++;
    byWidth.set(width, group);
  });
  const usual = Math.max(
    columns.length,
    [...byWidth.keys()].reduce((a, b) => Math.min(a, b), Infinity),
  );
  for (const [width, { count, line }] of byWidth) {
    if (width === usual) continue;
    const effect =
      width < usual ? "The last cells are read as empty" : "Check that none has shifted";
    report.warning(
      `Found ${counted(width, "cell")} instead of ${usual} in ${counted(count, "row")}, first here. ${effect}`,
      line,
    );
  }
}

export function* withRecordRows(table: Table): Steps<Table> {
  const { rows, columns, report, kind } = table;
  const fields = columnsOf(columns, "field");
  const keyIndex = fields.find(({ field }) => field === KEY_FIELD[kind])?.index ?? 0;
  const layout: Layout = { table, fields, keyIndex };
  const foot = rows.slice(-LONGEST_FOOT);
  const footLine = foot[foot.findLastIndex((row) => !asideReason(layout, row, true)) + 1]?.line;

  const records: Row[] = [];
  const leftOut = [...table.leftOut];
  yield* pace(rows, (row) => {
    const aside = asideReason(layout, row, row.line >= (footLine ?? Infinity));
    if (aside) {
      leftOut.push(row);
      return report.warning(`${aside}, and is left out`, row.line);
    }
    const problem = shapeProblem(layout, row);
    if (problem) return report.error(problem, row.line);
    records.push(row);
    const name = row.cells[keyIndex] ?? "";
    if (columns.length > 1 && name.includes(" ") && filledCells(row).length === 1) {
      report.warning(`${quoted(name)} is alone in its row. If it is a note, delete it`, row.line);
    }
  });
  yield* checkDoubtfulMarks(table, records);
  yield* warnOfUnevenRows(table, records);
  if (rows.length === 0) report.warning("There are no rows below the header", table.headerLine);
  return { ...table, rows: records, leftOut };
}
