import type { Database } from "./database";
import { orUnavailable } from "./failure";
import { MIGRATIONS } from "./generated/migrations";
import { migrate } from "./migrate";
import { storeOn } from "./sql-store";
import type { Backups, Store } from "./store";

export type Location = { readonly dataDir: string } | { readonly databaseUrl: string };

/** Loads only the driver that is used. */
export async function connect(location: Location): Promise<Database> {
  return "databaseUrl" in location
    ? (await import("./postgres")).connectToPostgres(location.databaseUrl)
    : (await import("./sqlite")).connectToSqlite(location.dataDir);
}

/** Connects and migrates. Throws an `unavailable` refusal if the database fails or is too new. */
export function openStore(location: Location): Promise<Store & Backups> {
  return orUnavailable(async () => {
    const database = await connect(location);
    try {
      await migrate(database, MIGRATIONS[database.dialect.name]);
    } catch (error) {
      await database.close();
      throw error;
    }
    return storeOn(database);
  });
}
