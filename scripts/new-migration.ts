import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { missingSql } from "@/lib/store/testing/schema-diff";
import { main } from "./support/run.js";
import { DIALECTS, migrationsFolder, migrationsFor, schemaFor } from "./support/schema.js";

await main(async () => {
  const [name = ""] = process.argv.slice(2);
  if (!/^[a-z][a-z0-9_]*$/.test(name)) {
    throw new Error("Name the migration in lower case: npm run db:migration -- add_tokens");
  }
  const scripts = [];
  for (const dialect of DIALECTS) {
    scripts.push({
      dialect,
      sql: await missingSql(dialect, schemaFor(dialect), migrationsFor(dialect)),
    });
  }
  if (scripts.every(({ sql }) => !sql)) {
    throw new Error("The migrations already match prisma/schema.prisma. Change it first.");
  }
  // One name in both dialects, since a backup names the schema it was taken from.
  const number = String(migrationsFor("sqlite").length + 1).padStart(4, "0");
  for (const { dialect, sql } of scripts) {
    const file = path.join(migrationsFolder(dialect), `${number}_${name}`, "migration.sql");
    mkdirSync(path.dirname(file));
    writeFileSync(file, sql || "-- Nothing changes in this dialect.\n");
    console.log(`Wrote ${path.relative(".", file)}`);
  }
});
