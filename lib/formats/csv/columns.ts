/** Gives each column of a header row its meaning. */
import { COMPUTED_MARK } from "@/lib/model/csv-notation";
import type { CsvKind } from "@/lib/model/imports";
import { type AmountHeader, amountHeader } from "./amount-headers";
import { type Field, fieldHeader, squash } from "./field-headers";
import type { Row } from "./rows";
import { meansEmpty, suitsField } from "./words";

type Meaning =
  | { readonly type: "field"; readonly field: Field; readonly rank: number }
  | ({ readonly type: "amount" } & AmountHeader)
  | { readonly type: "label"; readonly key: string }
  | { readonly type: "unclear"; readonly problem: string }
  | { readonly type: "unused" };

export type Column = Meaning & { readonly index: number; readonly header: string };
export type ColumnOf<Type extends Column["type"]> = Extract<Column, { type: Type }>;

/** The rank of the column that the option `roleColumn` names, ahead of any header. */
export const CHOSEN = -1;

const LONGEST_HEADER = 300;
const LABEL_PREFIX = /^label\s*:\s*/i;

export function isComputed(header: string): boolean {
  return header.toLowerCase().endsWith(COMPUTED_MARK);
}

function leftOver(kind: CsvKind, header: string): Meaning {
  return kind === "nodes" && header !== "" ? { type: "label", key: header } : { type: "unused" };
}

function meaningOf(kind: CsvKind, header: string, roleColumn: string | undefined): Meaning {
  if (isComputed(header)) return { type: "unused" };
  if (header === "" || header.length > LONGEST_HEADER) return leftOver(kind, header);
  const takesRole = kind === "workloads" || kind === "reservations";
  if (takesRole && roleColumn && squash(header) === squash(roleColumn)) {
    return { type: "field", field: "role", rank: CHOSEN };
  }
  if (LABEL_PREFIX.test(header)) return leftOver(kind, header.replace(LABEL_PREFIX, ""));
  const field = fieldHeader(kind, header);
  if (field) return { type: "field", ...field };
  const amount = amountHeader(kind, header);
  if (!amount) return leftOver(kind, header);
  return amount.ok
    ? { type: "amount", ...amount.value }
    : { type: "unclear", problem: amount.problem };
}

/**
 * A fallback header gives way to a better one for its field. It also gives way when no cell of
 * `sample` suits the field, as in a "Status" column of "production" and "staging".
 */
export function bindColumns(
  kind: CsvKind,
  headers: readonly string[],
  roleColumn: string | undefined,
  sample: readonly Row[] = [],
): Column[] {
  const columns = headers.map((header, index) => ({
    ...meaningOf(kind, header, roleColumn),
    index,
    header,
  }));
  const fields = columnsOf(columns, "field");
  const givesWay = ({ field, rank, index }: ColumnOf<"field">): boolean => {
    if (fields.some((other) => other.field === field && other.rank < rank)) return true;
    const cells = sample.map((row) => row.cells[index] ?? "");
    const values = cells.filter((cell) => cell !== "" && !meansEmpty(cell));
    return rank > 0 && values.length > 0 && !values.some((cell) => suitsField(field, cell));
  };
  return columns.map((column) =>
    column.type === "field" && givesWay(column)
      ? { ...leftOver(kind, column.header), index: column.index, header: column.header }
      : column,
  );
}

export function columnsOf<Type extends Column["type"]>(
  columns: readonly Column[],
  type: Type,
): ColumnOf<Type>[] {
  return columns.filter((column): column is ColumnOf<Type> => column.type === type);
}

/** Where the column's cells go in a command, as a dotted path. */
export function targetOf(column: Column): string | undefined {
  if (column.type === "field") return column.field;
  if (column.type === "amount") return `${column.side}.${column.resource}`;
  return column.type === "label" ? `labels.${column.key}` : undefined;
}
