import { createHash } from "node:crypto";
import { TransformStream } from "node:stream/web";
import { BACKUP_FORMAT, BACKUP_VERSION, type End, type Header } from "./backup-format";
import { Bulk } from "./bulk";
import type { Database, Dialect, Session } from "./database";
import { orUnavailable } from "./failure";
import { MIGRATIONS } from "./generated/migrations";
import { ALL_TABLES, columnsOf } from "./tables";

async function* linesOf(session: Session, dialect: Dialect): AsyncGenerator<string> {
  const hash = createHash("sha256");
  function hashed(json: string): string {
    hash.update(json).update("\n");
    return `${json}\n`;
  }

  const header: Header = {
    format: BACKUP_FORMAT,
    version: BACKUP_VERSION,
    schema: MIGRATIONS[dialect.name].at(-1)?.name,
    takenAt: new Date().toISOString(),
  };
  yield hashed(JSON.stringify(header));

  for (const table of ALL_TABLES) {
    const columns = Object.keys(columnsOf(table));
    for await (const rows of new Bulk(session, dialect).rowsAsJson(table, undefined, columns)) {
      yield hashed(`{"table":"${table.name}","columns":${JSON.stringify(columns)},"rows":${rows}}`);
    }
  }
  const end: End = { end: true, sha256: hash.digest("hex") };
  yield `${JSON.stringify(end)}\n`;
}

/** Reads the database only as fast as the caller reads this, and lets go when the caller stops. */
export async function* backUp(database: Database): AsyncGenerator<string> {
  const { readable, writable } = new TransformStream<string, string>();
  const writer = writable.getWriter();
  const copied = orUnavailable(() =>
    database.longSnapshot(async (session) => {
      for await (const line of linesOf(session, database.dialect)) await writer.write(line);
    }),
  )
    .then(() => writer.close())
    .catch((error: unknown) => writer.abort(error));
  try {
    yield* readable;
  } finally {
    await copied;
  }
}
