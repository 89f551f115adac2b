import type { Sql } from "@prisma/client/runtime/client";
import { DAY, MINUTE } from "@/lib/model/spans";
import type { Prisma } from "./generated/sqlite/client";

/** Both dialects' clients come from one schema, so SQLite's types serve for both. */
export type Session = Prisma.TransactionClient;
export type Work<Result> = (session: Session) => Promise<Result>;
export type Transact = <Result>(work: Work<Result>) => Promise<Result>;

/** Runs several statements, inside the transaction. */
type RunScript = (script: string) => Promise<unknown>;

export type ColumnType = "text" | "integer" | "bigint";

/** The few places where the two databases' SQL differs. */
export interface Dialect {
  readonly name: "sqlite" | "postgresql";
  /** A row source with one `value` for each element of a JSON array. */
  elements(json: string): Sql;
  /** The hidden column that locates a row. */
  readonly rowId: Sql;
  /** True if `column` is among the results of `query`, written so that it is looked up, not joined. */
  isAmong(column: Sql, query: Sql): Sql;
  /** An aggregate that gives a JSON array, as text, with an array of `columns` for each row. */
  rowsAsJson(columns: Sql): Sql;
  /** Keeps every other writer out of the tables until the transaction ends. */
  lockTables(session: Session, tables: Sql): Promise<void>;
  readonly timestampType: string;
}

export interface Precedence {
  /** Waits for its turn, and gives the way to end it. */
  take(id: string): Promise<() => Promise<void>>;
  /** False while another server has the cluster's precedence, or waits for it. */
  allows(session: Session, id: string): Promise<boolean>;
}

/** Each kind of work has connections of its own, so that quick work never queues behind long work. */
export interface Database {
  readonly dialect: Dialect;
  /** Only a database that several servers share has it. */
  readonly precedence?: Precedence;
  /** Quick statements, outside any transaction. */
  readonly read: Transact;
  /** A transaction that sees one moment throughout. */
  readonly snapshot: Transact;
  /** A snapshot that lasts as long as someone takes to download it. */
  readonly longSnapshot: Transact;
  /** A transaction that is on disk when it resolves. */
  readonly write: Transact;
  /** A write that no other server's migration runs beside. */
  migration(work: (session: Session, runScript: RunScript) => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

/**
 * Prisma's defaults, 2 s to start and 5 s to run, would end a large import and the writes behind it.
 * Once started, a backup or a restore lasts as long as its stream, and each statement has a limit.
 */
export const TRANSACTION_LIMITS = { maxWait: 2 * MINUTE, timeout: DAY } as const;
