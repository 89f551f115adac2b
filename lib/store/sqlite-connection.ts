import { setTimeout as sleep } from "node:timers/promises";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import Libsql from "libsql";
import AsyncLibsql from "libsql/promise";

type Client = ReturnType<PrismaLibSql["createClient"]>;

interface Query {
  readonly sql: string;
  readonly args: readonly unknown[];
}

interface Result {
  readonly columns: readonly string[];
  readonly columnTypes: readonly string[];
  readonly rows: readonly unknown[];
  readonly rowsAffected: number;
}

type Prepared = (args: readonly unknown[]) => Result;

export type Access = "read" | "write";

const NO_ROWS = { columns: [], columnTypes: [], rows: [] };
const LOCK_WAIT_MS = 30_000;
const SQLITE_BUSY = 5;

const SETTINGS: Record<Access, string> = {
  read: "PRAGMA query_only = ON; PRAGMA busy_timeout = 5000",
  // No busy timeout: SQLite would wait for another process's lock with the event loop blocked.
  write: `PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    PRAGMA journal_size_limit = ${16 * 1024 * 1024}`,
};

function isBusy(error: unknown): boolean {
  return error instanceof Libsql.SqliteError && ((error.rawCode ?? 0) & 0xff) === SQLITE_BUSY;
}

/**
 * What Prisma's adapter needs of a libsql client, on exactly one connection. The stock client
 * opens another for each transaction and leaves it open, until the process runs out of files.
 * The adapter holds a mutex from `transaction()` to its end, so nothing else runs inside one.
 */
export class SqliteConnection {
  private readonly database: Libsql.Database;
  /** Statements differ only by the length of a list of groups, so this stays small. */
  private readonly prepared = new Map<string, Prepared>();

  private constructor(
    file: string,
    private readonly access: Access,
  ) {
    this.database = new Libsql(file);
  }

  static async open(file: string, access: Access): Promise<SqliteConnection> {
    const connection = new SqliteConnection(file, access);
    try {
      await connection.whenUnlocked(SETTINGS[access]);
    } catch (error) {
      connection.close();
      throw error;
    }
    return connection;
  }

  adapter(): PrismaLibSql {
    const client = this as unknown as Client;
    class Adapter extends PrismaLibSql {
      override createClient(): Client {
        return client;
      }
    }
    return new Adapter({ url: "file:unused" });
  }

  execute({ sql, args }: Query): Result {
    this.checkOpen();
    let statement = this.prepared.get(sql);
    if (!statement) this.prepared.set(sql, (statement = this.prepare(sql)));
    return statement(args);
  }

  executeMultiple(script: string): void {
    this.checkOpen();
    this.database.exec(script);
  }

  async transaction(): Promise<this> {
    await this.whenUnlocked(this.access === "write" ? "BEGIN IMMEDIATE" : "BEGIN");
    return this;
  }

  /**
   * A write's commit waits for the disk, and may copy the log into the database, so it runs on one
   * of libsql's threads. Its two classes wrap the same handle, and only this one call is borrowed:
   * a quick read must not queue for those threads.
   */
  async commit(): Promise<void> {
    try {
      this.checkOpen();
      if (this.access === "read") this.database.exec("COMMIT");
      else await AsyncLibsql.prototype.exec.call(this.database, "COMMIT");
    } catch (error) {
      this.rollback();
      throw error;
    }
  }

  rollback(): void {
    // After some errors, such as a full disk, SQLite has rolled back by itself.
    if (this.database.open && this.database.inTransaction) this.database.exec("ROLLBACK");
  }

  close(): void {
    this.rollback();
    this.prepared.clear();
    if (this.database.open) this.database.close();
  }

  /** libsql aborts the process when a closed database is used. */
  private checkOpen(): void {
    if (!this.database.open) throw new Error("it has been closed");
  }

  private prepare(sql: string): Prepared {
    const statement = this.database.prepare(sql).safeIntegers(true);
    const described = statement.columns();
    if (described.length === 0) {
      return (args) => ({ ...NO_ROWS, rowsAffected: statement.run(args).changes });
    }
    statement.raw(true);
    const columns = described.map((column) => column.name);
    const columnTypes = described.map((column) => column.type ?? "");
    return (args) => ({ columns, columnTypes, rows: statement.all(args), rowsAffected: 0 });
  }

  private async whenUnlocked(script: string): Promise<void> {
    const deadline = Date.now() + LOCK_WAIT_MS;
    for (;;) {
      try {
        return this.executeMultiple(script);
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
      }
      await sleep(5);
    }
  }
}
