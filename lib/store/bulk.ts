/** Statements over many rows. Each takes one chunk, and the event loop runs between them. */
import { setImmediate as breathe } from "node:timers/promises";
import { join, raw, type Sql, sqltag as sql } from "@prisma/client/runtime/client";
import type { ColumnType, Dialect, Session } from "./database";
import { columnsOf, type Row, type Table } from "./tables";

/** A request takes a few turns of the event loop, and waits for one chunk in each. */
const CHUNK_CHARACTERS = 128 * 1024;

export function quoted(names: readonly string[]): Sql {
  return raw(names.map((name) => `"${name}"`).join(", "));
}

/** The members of `value`, an element of a JSON array of rows. */
function membersAs(columns: Readonly<Record<string, ColumnType>>): Sql {
  const types = Object.values(columns);
  return raw(types.map((type, at) => `CAST(value ->> ${at} AS ${type})`).join(", "));
}

/** JSON arrays of rows, each short enough for one statement. */
async function* chunksOf<Item>(
  table: Table,
  items: readonly Item[],
  toRow: (item: Item) => Row,
): AsyncGenerator<string> {
  let rows: string[] = [];
  let characters = 0;
  for (const item of items) {
    if (rows.length === table.chunkRows || characters > CHUNK_CHARACTERS) {
      await breathe();
      yield `[${rows.join()}]`;
      await breathe();
      rows = [];
      characters = 0;
    }
    const row = JSON.stringify(toRow(item));
    rows.push(row);
    characters += row.length;
  }
  if (rows.length > 0) yield `[${rows.join()}]`;
}

interface Joined {
  readonly documents: string | null;
}

/** A chunk comes as one text, because the drivers are slow for each row and quick for each byte. */
function joinedDocuments(rows: Sql): Sql {
  return sql`SELECT string_agg(document, ',') AS documents FROM ${rows}`;
}

function parsed<Value>([joined]: readonly Joined[]): Value[] {
  return JSON.parse(`[${joined?.documents ?? ""}]`) as Value[];
}

export class Bulk {
  constructor(
    private readonly session: Session,
    private readonly dialect: Dialect,
  ) {}

  /** Inserts rows, or replaces those with the same key. */
  async put<Item>(table: Table, items: readonly Item[], toRow: (item: Item) => Row): Promise<void> {
    const columns = columnsOf(table);
    const updates = Object.keys(table.rest).map((name) => `"${name}" = excluded."${name}"`);
    const onConflict = raw(updates.length > 0 ? `UPDATE SET ${updates.join(", ")}` : "NOTHING");
    for await (const json of chunksOf(table, items, toRow)) {
      // Without a WHERE, SQLite reads the ON as the start of a join.
      await this.session.$executeRaw`
        INSERT INTO ${quoted([table.name])} (${quoted(Object.keys(columns))})
        SELECT ${membersAs(columns)} FROM ${this.dialect.elements(json)} WHERE true
        ON CONFLICT (${quoted(Object.keys(table.key))}) DO ${onConflict}`;
    }
  }

  async remove<Item>(
    table: Table,
    items: readonly Item[],
    toKey: (item: Item) => Row,
  ): Promise<void> {
    for await (const json of chunksOf(table, items, toKey)) {
      await this.session
        .$executeRaw`DELETE FROM ${quoted([table.name])} WHERE ${this.hasKeyAmong(table, json)}`;
    }
  }

  /** Yields the documents of those rows that exist, a chunk at a time. */
  async *documentsAt<Value, Item>(
    table: Table,
    items: readonly Item[],
    toKey: (item: Item) => Row,
  ): AsyncGenerator<Value[]> {
    for await (const json of chunksOf(table, items, toKey)) {
      const rows = sql`${quoted([table.name])} WHERE ${this.hasKeyAmong(table, json)}`;
      yield parsed(await this.session.$queryRaw<Joined[]>(joinedDocuments(rows)));
    }
  }

  /** Yields the documents of one cluster's rows, a chunk at a time. */
  async *documentsOf<Value>(table: Table, cluster: string): AsyncGenerator<Value[]> {
    for await (const result of this.select<Joined>(table, cluster, joinedDocuments)) {
      yield parsed(result);
    }
  }

  /** Removes one cluster's rows, or all. */
  async clear(table: Table, cluster?: string): Promise<void> {
    const { rowId } = this.dialect;
    for await (const rows of this.ranges(table, cluster)) {
      const inChunk = this.dialect.isAmong(rowId, sql`SELECT ${rowId} FROM ${rows}`);
      await this.session.$executeRaw`DELETE FROM ${quoted([table.name])} WHERE ${inChunk}`;
    }
  }

  /** Runs `query` on each chunk of one cluster's rows, or of all, and yields its result rows. */
  private async *select<Result>(
    table: Table,
    cluster: string | undefined,
    query: (rows: Sql) => Sql,
  ): AsyncGenerator<Result[]> {
    for await (const rows of this.ranges(table, cluster)) {
      yield await this.session.$queryRaw<Result[]>(query(sql`(SELECT * FROM ${rows}) AS chunk`));
    }
  }

  /** Yields each chunk that has rows, as a JSON array with an array of `columns` for each. */
  async *rowsAsJson(
    table: Table,
    cluster: string | undefined,
    columns: readonly string[],
  ): AsyncGenerator<string> {
    const json = this.dialect.rowsAsJson(quoted(columns));
    const chunks = this.select<{ json: string }>(
      table,
      cluster,
      (rows) => sql`SELECT ${json} AS json FROM ${rows}`,
    );
    for await (const [chunk] of chunks) if (chunk && chunk.json !== "[]") yield chunk.json;
  }

  /** True of the rows whose keys are in a JSON array. */
  private hasKeyAmong(table: Table, json: string): Sql {
    const { dialect } = this;
    const rowId = sql`
      SELECT ${dialect.rowId} FROM ${quoted([table.name])}
      WHERE (${quoted(Object.keys(table.key))}) = (${membersAs(table.key)})`;
    return dialect.isAmong(dialect.rowId, sql`SELECT (${rowId}) FROM ${dialect.elements(json)}`);
  }

  /** Cuts a table along its primary key. Each piece is the text that follows a FROM. */
  private async *ranges(table: Table, cluster: string | undefined): AsyncGenerator<Sql> {
    const names = Object.keys(table.key).slice(cluster === undefined ? 0 : 1);
    const key = quoted(names);
    const scope = cluster === undefined ? sql`true` : sql`cluster = ${cluster}`;
    const all = sql`${quoted([table.name])} WHERE ${scope}`;
    for (let remaining = all; ;) {
      const ordered = sql`${remaining} ORDER BY ${key}`;
      const [last] = await this.session.$queryRaw<Record<string, string | number>[]>`
        SELECT ${key} FROM ${ordered} LIMIT 1 OFFSET ${raw(String(table.chunkRows - 1))}`;
      // Not an upper bound on the key: PostgreSQL would scan past it to the end of the first column.
      yield sql`${ordered} LIMIT ${raw(String(table.chunkRows))}`;
      if (!last) return;
      remaining = sql`${all} AND (${key}) > (${join(names.map((name) => last[name]))})`;
      await breathe();
    }
  }
}
