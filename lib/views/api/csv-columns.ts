/** The columns of a CSV export that can be imported again. docs/csv.md describes them. */
import { type Limits, UNLIMITED } from "@/lib/model/amounts";
import { COMPUTED_MARK } from "@/lib/model/csv-notation";
import { STANDARD_RESOURCES } from "@/lib/model/resources";
import { amountColumn, type Column } from "../listing";

/** A column that an import leaves alone. */
export function computed<Row>([header, cellOf]: Column<Row>): Column<Row> {
  return [`${header} ${COMPUTED_MARK}`, cellOf];
}

/** An amount as it was written, under the header that an import reads it by. */
export function writtenColumn<Row>(
  resource: string,
  side: string,
  amountsOf: (row: Row) => Limits | undefined,
): Column<Row> {
  const [header, cellOf] = amountColumn(resource, side, (row: Row) => {
    const amount = amountsOf(row)?.[resource];
    return amount === UNLIMITED ? undefined : amount;
  });
  return [
    STANDARD_RESOURCES.includes(resource) ? header : `resource:${header}`,
    (row) => (amountsOf(row)?.[resource] === UNLIMITED ? UNLIMITED : cellOf(row)),
  ];
}
