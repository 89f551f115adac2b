import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { counted } from "@/lib/model/format";
import { isRefusal } from "@/lib/model/refusal";
import { storeLocation } from "@/lib/server/runtime";
import { orUnavailable } from "@/lib/store/failure";
import { connect, type Location, openStore } from "@/lib/store/open";
import { storeOn } from "@/lib/store/sql-store";
import { SQLITE_FILE } from "@/lib/store/sqlite";
import { CommandFailure, EXIT } from "./failure";
import type { DatabaseFlags } from "./flags";
import { inputName, openInput } from "./input";
import { printLines, save } from "./output";
import { formatBytes, metered, withProgress } from "./progress";
import { configFrom, databaseVariables } from "./settings";

/** How SQLite and PostgreSQL each say that a table is missing. */
const NO_TABLE = /no such table|relation .* does not exist/;

function locationOf(flags: DatabaseFlags): Location {
  return storeLocation(configFrom(databaseVariables(flags, process.env)));
}

/** Never the URL, which may hold a password. */
function nameOf(location: Location): string {
  return "dataDir" in location ? location.dataDir : "the PostgreSQL database";
}

/** Looks without migrating, since opening the store would create the database that it lacks. */
async function hasBeenServed(location: Location): Promise<boolean> {
  if ("dataDir" in location && !existsSync(path.join(location.dataDir, SQLITE_FILE))) return false;
  const store = storeOn(await orUnavailable(() => connect(location)));
  try {
    return await store.isSeeded();
  } catch (error) {
    if (isRefusal(error) && NO_TABLE.test(error.message)) return false;
    throw error;
  } finally {
    await store.close();
  }
}

function isDatabaseFile(file: string, location: Location): boolean {
  if (!("dataDir" in location) || !existsSync(file)) return false;
  const database = realpathSync(path.join(location.dataDir, SQLITE_FILE));
  return ["", "-wal", "-shm"].some((suffix) => realpathSync(file) === database + suffix);
}

export async function backUp(file: string, flags: DatabaseFlags): Promise<void> {
  const location = locationOf(flags);
  if (!(await hasBeenServed(location))) {
    throw new CommandFailure(
      EXIT.notFound,
      `Apportion has no data in ${nameOf(location)}. Give the --data-dir or --database-url that the server uses.`,
    );
  }
  if (isDatabaseFile(file, location)) {
    throw new CommandFailure(EXIT.usage, `${file} is the database itself. Name another file.`);
  }
  const store = await openStore(location);
  await save(file, "Backing up", store.backup()).finally(() => store.close());
}

export async function restore(
  file: string,
  { replace, ...flags }: DatabaseFlags & { replace?: boolean },
): Promise<void> {
  const location = locationOf(flags);
  const backup = await openInput(file);
  const store = await openStore(location);
  try {
    const { clusters, rows } = await withProgress("Restoring", (tell) => {
      const pieces = metered(backup, (bytes) => tell(`Restoring: ${formatBytes(bytes)}`));
      return store.restore(pieces, { replace });
    });
    await printLines([
      `Restored ${counted(clusters, "cluster")} (${counted(rows, "row")}) to ${nameOf(location)}.`,
    ]);
  } catch (error) {
    if (isRefusal(error) && error.code === "invalid") {
      throw new CommandFailure(EXIT.invalid, `${inputName(file)}: ${error.message}`);
    }
    if (isRefusal(error) && error.code === "already-exists") {
      const message = `There is already data in ${nameOf(location)}. To delete it all and restore, give --replace.`;
      throw new CommandFailure(EXIT.refused, message);
    }
    throw error;
  } finally {
    await store.close();
  }
}
