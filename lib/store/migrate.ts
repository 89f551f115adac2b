import { createHash, randomUUID } from "node:crypto";
import { Refusal } from "@/lib/model/refusal";
import type { Database } from "./database";

export interface Migration {
  readonly name: string;
  readonly sql: string;
}

/** Applies the missing migrations, all or none, and records them the way Prisma's own tools do. */
export function migrate(database: Database, migrations: readonly Migration[]): Promise<void> {
  const timestamp = database.dialect.timestampType;
  return database.migration(async (session, runScript) => {
    await runScript(`
      CREATE TABLE IF NOT EXISTS _prisma_migrations (
        id VARCHAR(36) PRIMARY KEY NOT NULL,
        checksum VARCHAR(64) NOT NULL,
        finished_at ${timestamp},
        migration_name VARCHAR(255) NOT NULL,
        logs TEXT,
        rolled_back_at ${timestamp},
        started_at ${timestamp} NOT NULL DEFAULT CURRENT_TIMESTAMP,
        applied_steps_count INTEGER NOT NULL DEFAULT 0
      )`);
    const applied = await session.$queryRaw<{ name: string }[]>`
      SELECT migration_name AS name FROM _prisma_migrations
      WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL`;
    const unknown = applied.find(({ name }) => !migrations.some((known) => known.name === name));
    if (unknown) {
      throw new Refusal(
        "unavailable",
        `The database is newer than this server, which does not know its migration "${unknown.name}". Upgrade Apportion, or use another database.`,
      );
    }
    for (const { name, sql } of migrations) {
      if (applied.some((done) => done.name === name)) continue;
      await runScript(sql);
      const checksum = createHash("sha256").update(sql).digest("hex");
      await session.$executeRaw`
        INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
        VALUES (${randomUUID()}, ${checksum}, ${name}, CURRENT_TIMESTAMP, 1)`;
    }
  });
}
