import { randomUUID } from "node:crypto";
import { setImmediate as breathe } from "node:timers/promises";
import { Refusal } from "@/lib/model/refusal";
import { readBackup } from "./backup-reader";
import { Bulk, quoted } from "./bulk";
import type { Database, Session } from "./database";
import { MIGRATIONS } from "./generated/migrations";
import type { Backups } from "./store";
import { ALL_TABLES } from "./tables";

async function holdsAnything(session: Session): Promise<boolean> {
  for (const { name } of ALL_TABLES) {
    const rows = await session.$queryRaw<unknown[]>`SELECT 1 AS one FROM ${quoted([name])} LIMIT 1`;
    if (rows.length > 0) return true;
  }
  return false;
}

/** Running servers then take each cluster for a new one, whatever revision they had cached. */
async function reincarnate(session: Session): Promise<number> {
  const clusters = await session.cluster.findMany({ select: { id: true } });
  for (const { id } of clusters) {
    await session.cluster.updateMany({ where: { id }, data: { incarnation: randomUUID() } });
  }
  return clusters.length;
}

export function restore(
  database: Database,
  file: AsyncIterable<string | Uint8Array>,
  replace: boolean,
): ReturnType<Backups["restore"]> {
  const { dialect } = database;
  const knownSchemas = MIGRATIONS[dialect.name].map(({ name }) => name);
  return database.write(async (session) => {
    await dialect.lockTables(session, quoted(ALL_TABLES.map(({ name }) => name)));
    if (!replace && (await holdsAnything(session))) {
      throw new Refusal(
        "already-exists",
        "The database is not empty. Restore into an empty one, or choose to replace all it holds.",
      );
    }
    const bulk = new Bulk(session, dialect);
    for (const table of ALL_TABLES) await bulk.clear(table);
    let rowCount = 0;
    for await (const { table, rows } of readBackup(file, knownSchemas)) {
      await bulk.put(table, rows, (row) => row);
      rowCount += rows.length;
      await breathe();
    }
    return { clusters: await reincarnate(session), rows: rowCount };
  });
}
