/** Tells the user how the columns were understood, and refuses a header row that is unclear. */
import { listed } from "@/lib/model/format";
import type { ColumnReading } from "@/lib/model/imports";
import { pace, type Steps } from "@/lib/model/steps";
import { quoted, shortened } from "../report";
import { amountNoun, describeAmountHeader, resemblesAmount } from "./amount-headers";
import { CHOSEN, type Column, columnsOf, isComputed, targetOf } from "./columns";
import { parseDate } from "./dates";
import { FIELD_NOUNS, fieldHeader, KEY_FIELD, squash } from "./field-headers";
import { SAMPLE_ROWS } from "./rows";
import type { Table } from "./table";
import type { CsvOptions } from "./types";

const SIZE = /^[\d.,]+ ?[KMGT]i?B$/i;
const NODE_COUNT =
  /^(quantity|qty|replicas|instances|nodes|(node|server|host|machine|instance)?count|(num|numberof)(node|server|host|machine|instance)s)$/;

export function columnName({ header, index }: Column): string {
  return header === "" ? `Column ${index + 1}` : `Column ${quoted(header)}`;
}

function nounOf(column: Column): string | null {
  if (column.type === "field") return FIELD_NOUNS[column.field];
  if (column.type === "amount") return amountNoun(column);
  return column.type === "label" ? `label ${quoted(column.key)}` : null;
}

function headerProblems({ kind, columns }: Table, { role, roleColumn, key }: CsvOptions): string[] {
  const problems: string[] = [];
  const byTarget = new Map<string, Column>();
  for (const column of columns) {
    if (column.type === "unclear") problems.push(`${columnName(column)}: ${column.problem}`);
    const target = targetOf(column);
    if (!target) continue;
    const earlier = byTarget.get(target);
    if (earlier) {
      problems.push(
        `Columns ${quoted(earlier.header)} and ${quoted(column.header)} both give the ${nounOf(column)}. Remove or rename one`,
      );
    }
    byTarget.set(target, earlier ?? column);
  }
  const chosen = columnsOf(columns, "field").some(({ rank }) => rank === CHOSEN);
  if (kind === "workloads" && roleColumn && !chosen) {
    const headers = listed(columns.map(({ header }) => quoted(header)));
    problems.push(`roleColumn is ${quoted(roleColumn)}, but the columns are ${headers}`);
  }
  if (kind === "reservations" && !byTarget.has("role") && !role) {
    problems.push('Reservations need a column "role", or the option role');
  }
  const needed = key?.name ?? KEY_FIELD[kind];
  if (!byTarget.has(needed)) problems.push(`There is no column "${needed}"`);
  return problems;
}

/** Whether the rows can be read by these columns. */
export function checkColumns(table: Table, options: CsvOptions): boolean {
  const problems = headerProblems(table, options);
  for (const problem of problems) table.report.error(problem, table.headerLine);
  return problems.length === 0;
}

function mayBeExpiry({ kind, columns, rows }: Table, { index }: Column): boolean {
  if (kind !== "reservations" || columns.some((one) => targetOf(one) === "expiresAt")) return false;
  return rows.slice(0, SAMPLE_ROWS).some(({ cells }) => {
    const cell = cells[index];
    return cell && (parseDate(cell, "dmy").ok || parseDate(cell, "mdy").ok);
  });
}

/** Why a column that was not understood deserves a second look. */
function doubtAbout(table: Table, column: Column, example: string | undefined): string | undefined {
  const { header } = column;
  if (header === "") return example === undefined ? undefined : "has no header";
  if (isComputed(header) || (column.type === "label" && column.key !== header)) return undefined;
  if (table.kind === "nodes" && NODE_COUNT.test(squash(header))) {
    return "looks like a number of nodes, but each row is one node";
  }
  if (mayBeExpiry(table, column)) {
    return 'holds dates, but only a header such as "expires" makes a reservation expire';
  }
  if (resemblesAmount(header) || (column.type === "label" && SIZE.test(example ?? ""))) {
    return 'looks like a resource, but is not a header such as "cpu", "Memory (GiB)" or "resource:fpga"';
  }
  const field = fieldHeader(table.kind, header)?.field;
  const isTaken = table.columns.some((other) => targetOf(other) === field);
  if (field === "labels" && !isTaken) return "holds no pairs such as rack=r1";
  if (field === "ports" && !isTaken) return "holds no ranges such as 31000-32000";
  return field && !isTaken ? `does not hold values of a ${FIELD_NOUNS[field]}` : undefined;
}

function* firstValues({ columns, rows }: Table): Steps<(string | undefined)[]> {
  const examples: (string | undefined)[] = columns.map(() => undefined);
  yield* pace(rows, (row) => {
    row.cells.forEach((cell, index) => {
      if (cell !== "") examples[index] ??= shortened(cell);
    });
  });
  return examples;
}

/** Each column's meaning. Those that are not used, or became labels, are also reported. */
export function* describeColumns(table: Table): Steps<ColumnReading[]> {
  const { columns, report, headerLine } = table;
  const examples = yield* firstValues(table);

  for (const column of columns) {
    if (column.type !== "label" && column.type !== "unused") continue;
    const doubt = doubtAbout(table, column, examples[column.index]);
    const outcome = column.type === "label" ? "is kept as a label" : "is not used";
    if (doubt) report.warning(`${columnName(column)} ${doubt}, so it ${outcome}`, headerLine);
  }
  for (const [type, heading] of [
    ["unused", "Columns not used"],
    ["label", "Columns kept as labels"],
  ] as const) {
    const headers = columnsOf(columns, type).flatMap(({ header }) =>
      header ? quoted(header) : [],
    );
    if (headers.length > 0) report.info(`${heading}: ${listed(headers)}`, headerLine);
  }

  return columns.flatMap((column) => {
    const example = examples[column.index];
    if (column.header === "" && example === undefined) return [];
    const noun = nounOf(column);
    const meaning =
      column.type === "amount"
        ? describeAmountHeader(column)
        : noun && noun.charAt(0).toUpperCase() + noun.slice(1);
    return { header: shortened(column.header), meaning, ...(example && { example }) };
  });
}
