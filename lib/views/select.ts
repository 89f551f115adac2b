/** One page of a sorted list, by a cursor or by its number. */
import { firstRows, type Ordering, type SortKey } from "@/lib/model/first-rows";
import { Refusal } from "@/lib/model/refusal";

export interface Page<Item> {
  readonly items: Item[];
  readonly next: string | null;
}

export interface PageRequest {
  readonly limit: number;
  readonly cursor?: string;
}

export function encodeCursor(key: SortKey): string {
  // JSON has no Infinity, which a ratio to a capacity of 0 can be.
  const members = key.map((member) => (typeof member === "number" ? `n${member}` : `s${member}`));
  return Buffer.from(JSON.stringify(members)).toString("base64url");
}

export function strangeCursor(): Refusal {
  return new Refusal("invalid", "This is not the `next` of an earlier reply.", { field: "cursor" });
}

export function decodeCursor(cursor: string | undefined): SortKey | undefined {
  if (!cursor) return undefined;
  try {
    const members = JSON.parse(Buffer.from(cursor, "base64url").toString()) as string[];
    const key = members.map((text) => (text[0] === "n" ? Number(text.slice(1)) : text.slice(1)));
    if (encodeCursor(key) === cursor && !key.includes(NaN)) return key;
  } catch {
    // Refused below, like any other cursor that we did not write.
  }
  throw strangeCursor();
}

/** A cursor holds the last row's key, so edits between two pages never repeat or skip another row. */
export function pageOf<Row, Item>(
  rows: readonly Row[],
  ordering: Ordering<Row>,
  { limit, cursor }: PageRequest,
  itemOf: (row: Row) => Item,
): Page<Item> {
  const found = firstRows(rows, ordering, limit + 1, decodeCursor(cursor));
  const last = found.length > limit ? found[limit - 1] : undefined;
  return {
    items: found.slice(0, limit).map(itemOf),
    next: last === undefined ? null : encodeCursor(ordering.keyOf(last)),
  };
}

export const ROWS_PER_PAGE = 50;

/** A page of a table, by its number. */
export interface TablePage<Item> {
  readonly items: Item[];
  readonly total: number;
  /** From 1. One asked for past the end becomes the last. */
  readonly page: number;
  readonly pageSize: number;
}

export function tablePageOf<Row, Item>(
  rows: readonly Row[],
  ordering: Ordering<Row>,
  wanted: number,
  itemOf: (row: Row) => Item,
  pageSize: number = ROWS_PER_PAGE,
): TablePage<Item> {
  const page = Math.max(1, Math.min(wanted, Math.ceil(rows.length / pageSize)));
  const found = firstRows(rows, ordering, page * pageSize);
  return {
    items: found.slice((page - 1) * pageSize).map(itemOf),
    total: rows.length,
    page,
    pageSize,
  };
}
