/** A table whose columns and conventions are settled, so that its cells can be read. */
import type { UNLIMITED } from "@/lib/model/amounts";
import type { Parsed } from "@/lib/model/refusal";
import { quoted } from "../report";
import { parseAmountCell } from "./cells";
import { columnName } from "./column-checks";
import { type Column, type ColumnOf, columnsOf } from "./columns";
import type { Conventions } from "./conventions";
import type { Field } from "./field-headers";
import type { Row } from "./rows";
import type { Table } from "./table";
import { Validator } from "./validator";
import { meansEmpty } from "./words";

type AmountCell = Parsed<number | typeof UNLIMITED>;

const MOST_REMEMBERED = 4_096;

export class Sheet {
  readonly fields: ReadonlyMap<Field, Column>;
  readonly amountColumns: readonly ColumnOf<"amount">[];
  readonly labelColumns: readonly ColumnOf<"label">[];
  readonly validator: Validator = new Validator();
  /** By column. An inventory has few distinct sizes, so most cells have been read before. */
  private readonly knownAmounts: readonly Map<string, AmountCell>[];
  private readonly said = new Set<string>();

  constructor(
    readonly table: Table,
    readonly conventions: Conventions,
  ) {
    this.fields = new Map(
      columnsOf(table.columns, "field").map((column) => [column.field, column]),
    );
    this.amountColumns = columnsOf(table.columns, "amount");
    this.labelColumns = columnsOf(table.columns, "label");
    this.knownAmounts = table.columns.map(() => new Map());
  }

  /** Reports at the first line to which the message applies, and not again. */
  sayOnce(severity: "warning" | "info", message: string, line: number): void {
    if (!this.said.has(message)) this.table.report[severity](message, line);
    this.said.add(message);
  }

  /** Undefined for an empty cell, and for a stand-in such as "n/a". */
  cell(row: Row, column: Column): string | undefined {
    const text = row.cells[column.index];
    if (!text) return undefined;
    if (!meansEmpty(text)) return text;
    this.sayOnce("warning", `${columnName(column)}: ${quoted(text)} is read as empty`, row.line);
    return undefined;
  }

  amount(row: Row, column: ColumnOf<"amount">): AmountCell | undefined {
    const text = this.cell(row, column);
    if (text === undefined) return undefined;
    const known = this.knownAmounts[column.index];
    let amount = known?.get(text);
    if (!amount) {
      amount = parseAmountCell(text, column, this.conventions.decimalFor(column, text));
      if (known && known.size < MOST_REMEMBERED) known.set(text, amount);
    }
    return amount;
  }
}
