import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

export const ROOT = path.resolve(import.meta.dirname, "../..");

/**
 * @param {...string} parts
 * @returns {string}
 */
export function inProject(...parts) {
  return path.join(ROOT, ...parts);
}

/**
 * @param {string} folder
 * @returns {string[]} Every file below it, from there, with forward slashes.
 */
export function filesIn(folder) {
  const top = inProject(folder);
  return readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => path.relative(top, path.join(parentPath, name)))
    .map((file) => file.replaceAll(path.sep, "/"));
}

/**
 * The script behind a package's command. Run by Node itself, it needs no shell on Windows.
 * @param {string} packageName
 * @param {string} command
 * @returns {string}
 */
export function commandOf(packageName, command = packageName) {
  const folder = inProject("node_modules", packageName);
  /** @type {{ bin: string | Record<string, string> }} */
  const { bin } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const script = typeof bin === "string" ? bin : bin[command];
  if (!script) throw new Error(`The package ${packageName} has no command ${command}.`);
  return path.join(folder, script);
}
