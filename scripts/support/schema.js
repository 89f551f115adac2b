import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { inProject } from "./project.js";

export const DIALECTS = /** @type {const} */ (["sqlite", "postgresql"]);

/** @typedef {(typeof DIALECTS)[number]} DialectName */

/**
 * @param {string} file
 * @returns {string} With the same line ends, and so the same checksum, on every platform.
 */
function readText(file) {
  return readFileSync(file, "utf8").replaceAll("\r\n", "\n");
}

/**
 * @param {DialectName} dialect
 * @returns {string}
 */
export function schemaFor(dialect) {
  return readText(inProject("prisma/schema.prisma")).replace(
    'provider = "sqlite"',
    `provider = "${dialect}"`,
  );
}

/**
 * @param {DialectName} dialect
 * @returns {string}
 */
export function migrationsFolder(dialect) {
  return inProject("prisma/migrations", dialect);
}

/**
 * @param {DialectName} dialect
 * @returns {{ name: string, sql: string }[]} Oldest first.
 */
export function migrationsFor(dialect) {
  const folder = migrationsFolder(dialect);
  return readdirSync(folder)
    .filter((name) => /^\d+_/.test(name))
    .sort()
    .map((name) => ({ name, sql: readText(path.join(folder, name, "migration.sql")) }));
}
