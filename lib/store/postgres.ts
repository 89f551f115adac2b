import { Socket } from "node:net";
import { PrismaPg } from "@prisma/adapter-pg";
import { sqltag as sql } from "@prisma/client/runtime/client";
import type { PoolConfig } from "pg";
import { Refusal } from "@/lib/model/refusal";
import { type Database, type Dialect, type Transact, TRANSACTION_LIMITS } from "./database";
import { PrismaClient as PostgresClient } from "./generated/postgresql/client";
import type { PrismaClient } from "./generated/sqlite/client";
import { advisoryPrecedence } from "./precedence";

const CONNECT_MS = 5_000;
const QUICK_SILENCE_MS = 5_000;
const LONG_SILENCE_MS = 30_000;

/**
 * Of those, how long the database lets a statement run. It does not notice that a connection has
 * been dropped, and would keep a process for each one that waits for a lock until it had none left.
 */
const STATEMENT_SHARE = 0.9;

/** The advisory lock that Prisma's own migrations take. */
const MIGRATION_LOCK = 72707369;

/**
 * Every statement here walks a primary key. Right after an import the planner's statistics are
 * stale, and left to itself it sorts a whole cluster for each chunk. The idle timeout frees the
 * locks of a server that froze or lost its network.
 */
const TRANSACTION_SETTINGS = `
  SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL jit = off;
  SET LOCAL statement_timeout = ${LONG_SILENCE_MS * STATEMENT_SHARE};
  SET LOCAL idle_in_transaction_session_timeout = ${LONG_SILENCE_MS}`;

const POSTGRESQL: Dialect = {
  name: "postgresql",
  elements: (json) => sql`jsonb_array_elements(${json}::jsonb)`,
  rowId: sql`ctid`,
  isAmong: (column, query) => sql`${column} = ANY (ARRAY(${query}))`,
  rowsAsJson: (columns) => sql`coalesce(json_agg(json_build_array(${columns}))::text, '[]')`,
  async lockTables(session, tables): Promise<void> {
    await session.$executeRaw`LOCK TABLE ${tables} IN EXCLUSIVE MODE`;
  },
  timestampType: "TIMESTAMPTZ",
};

/**
 * Drops a connection that stays silent. The driver's own query timeout would hand it back to the
 * pool with its transaction still open, for the next write to commit.
 */
function endsAfterSilence(milliseconds: number): PoolConfig {
  return {
    idleTimeoutMillis: milliseconds * 0.8,
    stream(): Socket {
      const socket = new Socket();
      return socket.setTimeout(milliseconds, () => {
        socket.destroy(new Error("it did not answer in time"));
      });
    },
  };
}

function requireUsable(databaseUrl: string): void {
  const written = databaseUrl.replace("@/", "@socket/");
  // The driver's own complaint would carry the password into a log.
  if (!URL.canParse(written)) {
    throw new Refusal(
      "unavailable",
      "The database's URL is not valid. Percent-encode any punctuation in its password.",
    );
  }
  // Prisma's own tools read this, but the driver would pass over it.
  if ((new URL(written).searchParams.get("schema") ?? "public") === "public") return;
  throw new Refusal(
    "unavailable",
    "The database's URL cannot name a schema with schema=. Set the user's search_path, or write options=-c%20search_path%3DNAME.",
  );
}

/** The adapter handles the errors of idle connections, and the pool replaces those it loses. */
function poolOn(databaseUrl: string, config: PoolConfig, schema?: string): PrismaClient {
  const adapter = new PrismaPg(
    {
      connectionString: databaseUrl,
      application_name: "apportion",
      connectionTimeoutMillis: CONNECT_MS,
      keepAlive: true,
      ...config,
    },
    { schema },
  );
  return new PostgresClient({ adapter }) as unknown as PrismaClient;
}

/** Where our own SQL finds its tables. Unless it is told, Prisma looks for its own in `public`. */
async function defaultSchemaOf(databaseUrl: string): Promise<string | undefined> {
  const client = poolOn(databaseUrl, endsAfterSilence(QUICK_SILENCE_MS));
  try {
    const [row] = await client.$queryRaw<{ name: string | null }[]>`
      SELECT current_schema()::text AS name`;
    return row?.name ?? undefined;
  } finally {
    await client.$disconnect();
  }
}

export async function connectToPostgres(databaseUrl: string): Promise<Database> {
  requireUsable(databaseUrl);
  const schema = await defaultSchemaOf(databaseUrl);
  const pool = (config: PoolConfig): PrismaClient => poolOn(databaseUrl, config, schema);

  function transactionsOn(client: PrismaClient, isolation: string): Transact {
    return (work) =>
      client.$transaction(async (session) => {
        await session.$executeRawUnsafe(`SET TRANSACTION ${isolation}; ${TRANSACTION_SETTINGS}`);
        return work(session);
      }, TRANSACTION_LIMITS);
  }

  const long = { ...endsAfterSilence(LONG_SILENCE_MS), connectionTimeoutMillis: LONG_SILENCE_MS };
  const reader = pool({
    max: 4,
    ...endsAfterSilence(QUICK_SILENCE_MS),
    onConnect: (client) =>
      client.query(`SET statement_timeout = ${QUICK_SILENCE_MS * STATEMENT_SHARE}`),
  });
  const loader = pool({ max: 3, ...long });
  const downloader = pool({ max: 1, ...long });
  const writer = pool({ max: 4, ...long });
  const locker = pool({ max: 4, ...long });
  const snapshot = "ISOLATION LEVEL REPEATABLE READ, READ ONLY";
  // The cluster's row is the lock, and whoever waited for it must see what its holder wrote.
  const latest = "ISOLATION LEVEL READ COMMITTED";

  return {
    dialect: POSTGRESQL,
    precedence: advisoryPrecedence(transactionsOn(locker, latest)),
    read: (work) => work(reader),
    snapshot: transactionsOn(loader, snapshot),
    longSnapshot: transactionsOn(downloader, snapshot),
    write: transactionsOn(writer, latest),
    async migration(work): Promise<void> {
      // A migration may be silent for as long as it takes.
      const migrator = pool({ max: 1 });
      try {
        await migrator.$transaction(async (session) => {
          await session.$executeRawUnsafe(
            `SET TRANSACTION ${latest}; SET LOCAL statement_timeout = 0; SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`,
          );
          await work(session, (script) => session.$executeRawUnsafe(script));
        }, TRANSACTION_LIMITS);
      } finally {
        await migrator.$disconnect();
      }
    },
    async close(): Promise<void> {
      const clients = [reader, loader, downloader, writer, locker];
      await Promise.all(clients.map((client) => client.$disconnect()));
    },
  };
}
