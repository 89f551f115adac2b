/** The server's settings are variables, and a flag stands in for one. */
import path from "node:path";
import { type Config, readConfig } from "@/lib/server/config.js";
import { CommandFailure, EXIT } from "./failure";
import type { DatabaseFlags } from "./flags";

export { LOG_LEVELS } from "@/lib/server/config.js";

type Variables = Readonly<Record<string, string | undefined>>;

export function databaseVariables(flags: DatabaseFlags, env: Variables): Variables {
  const dataDir = flags.dataDir ?? env.APPORTION_DATA_DIR;
  return {
    // Next moves into the package's folder, where a relative path would put the data.
    APPORTION_DATA_DIR: dataDir ? path.resolve(dataDir) : "",
    // --data-dir means SQLite, even in a shell that names a PostgreSQL database.
    DATABASE_URL: flags.databaseUrl ?? (flags.dataDir ? "" : (env.DATABASE_URL ?? "")),
  };
}

export function configFrom(variables: Variables): Config {
  try {
    return readConfig(variables);
  } catch (error) {
    throw new CommandFailure(EXIT.usage, (error as Error).message);
  }
}
