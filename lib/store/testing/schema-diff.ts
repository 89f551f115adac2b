import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import pg from "pg";
import { inProject } from "@/scripts/support/project.js";
import type { DialectName } from "@/scripts/support/schema.js";
import { type Migration, migrate } from "../migrate";
import { connect, type Location } from "../open";
import { SQLITE_FILE } from "../sqlite";
import { startPostgres } from "./postgres-server";

const GLUE = "@prisma/schema-engine-wasm/schema_engine_bg";

/** Types of the catalog that the adapter does not know: `"char"`, `name` and `name[]`. */
const CATALOG_TYPES: Record<number, number> = { 18: 25, 19: 25, 1003: 1009 };

let loaded: Promise<typeof SchemaEngine> | undefined;

/** The package expects a bundler to do this. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const glue = await import(GLUE);
  const bytes = readFileSync(
    inProject("node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm"),
  );
  const { instance } = await WebAssembly.instantiate(bytes, { "./schema_engine_bg.js": glue });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

class CatalogClient extends pg.Client {
  constructor(config?: pg.ClientConfig) {
    super(config);
    this.connection.prependListener("rowDescription", ({ fields }: { fields: pg.FieldDef[] }) => {
      for (const field of fields)
        field.dataTypeID = CATALOG_TYPES[field.dataTypeID] ?? field.dataTypeID;
    });
  }
}

async function diff(location: Location, schema: string): Promise<string> {
  const pool =
    "databaseUrl" in location
      ? new pg.Pool({ connectionString: location.databaseUrl, Client: CatalogClient })
      : undefined;
  const adapter =
    "dataDir" in location
      ? new PrismaLibSql({ url: `file:${path.join(location.dataDir, SQLITE_FILE)}` })
      : new PrismaPg(pool as pg.Pool, { schema: "public" });
  try {
    const files = [{ path: "schema.prisma", content: schema }];
    const engine = await (
      await (loaded ??= loadEngine())
    ).new(
      { datamodels: [["schema.prisma", schema]] },
      () => {},
      bindMigrationAwareSqlAdapterFactory(adapter),
    );
    const { exitCode, stdout } = await engine.diff({
      from: { tag: "schemaDatasource", files, configDir: "." },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? "" : (stdout ?? "-- The engine found a difference and wrote no SQL.");
  } finally {
    await pool?.end();
  }
}

/** Applies the migrations to a throwaway database, and gives the SQL that the schema still needs. */
export async function missingSql(
  dialect: DialectName,
  schema: string,
  migrations: readonly Migration[],
): Promise<string> {
  const dataDir = mkdtempSync(path.join(tmpdir(), "apportion-diff-"));
  const postgres = dialect === "postgresql" ? await startPostgres() : undefined;
  try {
    const location = postgres ? { databaseUrl: await postgres.createDatabase() } : { dataDir };
    const database = await connect(location);
    await migrate(database, migrations).finally(() => database.close());
    return await diff(location, schema);
  } finally {
    await postgres?.destroy();
    rmSync(dataDir, { recursive: true, force: true });
  }
}
