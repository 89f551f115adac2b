import type { ClusterState } from "@/lib/engine/state";
import { toPublic } from "@/lib/model/amounts";
import { firstRows, type Ordering, type SortKey } from "@/lib/model/first-rows";
import { naturalKey } from "@/lib/model/order";
import { isBytes } from "@/lib/model/resources";
import type { Filter } from "./query";
import { decodeCursor, type Page, pageOf, type PageRequest } from "./select";

export type Cell = string | number | null;
export type Column<Row> = readonly [header: string, cellOf: (row: Row) => Cell];

/** One kind of record as a list: the single source of its page's table, its API route and its CSV. */
export interface Listing<Row, Item> {
  /** The rows that pass the filter, in no particular order. */
  readonly rows: readonly Row[];
  readonly ordering: Ordering<Row>;
  /** For a long list: fewer rows, among which are the first `count` past the key `after`. */
  readonly shortlist?: (count: number, after: SortKey | undefined) => readonly Row[];
  /** The row as the API gives it. */
  readonly itemOf: (row: Row) => Item;
  readonly columns: () => readonly Column<Row>[];
}

export type Lister<Row, Item> = (
  state: ClusterState,
  filter: Filter,
  now: number,
) => Listing<Row, Item>;

export function apiPageOf<Row, Item>(
  listing: Listing<Row, Item>,
  request: PageRequest,
): Page<Item> {
  // One row more tells whether there is a next page.
  const rows = listing.shortlist?.(request.limit + 1, decodeCursor(request.cursor)) ?? listing.rows;
  return pageOf(rows, listing.ordering, request, listing.itemOf);
}

export function sortedRows<Row, Item>({ rows, ordering }: Listing<Row, Item>): Row[] {
  return firstRows(rows, ordering, Math.max(1, rows.length));
}

/** A column of amounts whose header carries the unit. Unset and unlimited are left empty. */
export function amountColumn<Row>(
  resource: string,
  measure: string,
  amountOf: (row: Row) => number | undefined,
): Column<Row> {
  const unit = resource === "cpu" ? " (cores)" : isBytes(resource) ? " (MiB)" : "";
  return [
    `${resource} ${measure}${unit}`,
    (row) => {
      const amount = amountOf(row) ?? Infinity;
      return amount === Infinity ? null : toPublic(resource, amount);
    },
  ];
}

const nameKeys = new WeakMap<object, string>();

/** A record's name as a sort key. Records outlive revisions, so each key is worked out once. */
export function nameKey(record: { readonly name: string }): string {
  let key = nameKeys.get(record);
  if (key === undefined) nameKeys.set(record, (key = `${naturalKey(record.name)}\0${record.name}`));
  return key;
}

/** `part ÷ whole`, where nothing of nothing is 0. */
export function ratio(part: number, whole: number): number {
  return part === 0 ? 0 : part / whole;
}

export function isoTime(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}
