import { mkdir } from "node:fs/promises";
import path from "node:path";
import { sqltag as sql } from "@prisma/client/runtime/client";
import { type Database, type Dialect, type Transact, TRANSACTION_LIMITS } from "./database";
import { PrismaClient } from "./generated/sqlite/client";
import { type Access, SqliteConnection } from "./sqlite-connection";

export const SQLITE_FILE = "apportion.db";

const SQLITE: Dialect = {
  name: "sqlite",
  elements: (json) => sql`json_each(${json})`,
  rowId: sql`rowid`,
  isAmong: (column, query) => sql`${column} IN (${query})`,
  rowsAsJson: (columns) => sql`json_group_array(json_array(${columns}))`,
  // A write already holds the whole file.
  lockTables: () => Promise.resolve(),
  timestampType: "DATETIME",
};

export async function connectToSqlite(dataDir: string): Promise<Database> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const file = path.resolve(dataDir, SQLITE_FILE);
  const connections: SqliteConnection[] = [];

  async function connect(access: Access): Promise<[PrismaClient, SqliteConnection]> {
    const connection = await SqliteConnection.open(file, access);
    connections.push(connection);
    return [new PrismaClient({ adapter: connection.adapter() }), connection];
  }

  function transactionsOn(client: PrismaClient): Transact {
    return (work) => client.$transaction(work, TRANSACTION_LIMITS);
  }

  const [writer, writeConnection] = await connect("write");
  const [reader] = await connect("read");
  const [loader] = await connect("read");
  const [downloader] = await connect("read");
  const write = transactionsOn(writer);

  return {
    dialect: SQLITE,
    read: (work) => work(reader),
    snapshot: transactionsOn(loader),
    longSnapshot: transactionsOn(downloader),
    write,
    migration: (work) =>
      write((session) => work(session, async (script) => writeConnection.executeMultiple(script))),
    async close(): Promise<void> {
      for (const connection of connections.toReversed()) connection.close();
    },
  };
}
