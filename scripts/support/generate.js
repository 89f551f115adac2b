import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { commandOf, inProject } from "./project.js";
import { runNode } from "./run.js";
import { DIALECTS, migrationsFor, schemaFor } from "./schema.js";
import { hashOf, unlessFresh } from "./stamp.js";

const OUTPUT = "lib/store/generated";
const INPUTS = [
  "prisma",
  "package-lock.json",
  "scripts/support/generate.js",
  "scripts/support/schema.js",
];

/**
 * @param {import("./schema.js").DialectName} dialect
 * @returns {Promise<void>}
 */
async function generateClient(dialect) {
  const schema = inProject(OUTPUT, `${dialect}.prisma`);
  writeFileSync(schema, schemaFor(dialect).replace(/(output\s*=) "\."/, `$1 "./${dialect}"`));
  await runNode(
    "generate the Prisma client",
    [commandOf("prisma"), "generate", "--schema", schema],
    {
      // Generating needs no engine, but downloads one unless this names some existing file.
      env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
      output: "nowhere",
    },
  );
}

/**
 * Writes a Prisma client per dialect, and the migrations as a module, so that they go wherever
 * the code is bundled.
 * @returns {Promise<void>}
 */
export async function ensureGenerated() {
  await unlessFresh(OUTPUT, hashOf(INPUTS), async () => {
    console.error("Generating the database clients...");
    rmSync(inProject(OUTPUT), { recursive: true, force: true });
    mkdirSync(inProject(OUTPUT), { recursive: true });
    const migrations = Object.fromEntries(DIALECTS.map((name) => [name, migrationsFor(name)]));
    writeFileSync(
      inProject(OUTPUT, "migrations.ts"),
      `export const MIGRATIONS = ${JSON.stringify(migrations, null, 2)} as const;\n`,
    );
    await Promise.all(DIALECTS.map(generateClient));
  });
}
