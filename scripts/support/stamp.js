import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { inProject } from "./project.js";

/**
 * A hash of the names and contents of files. Times would mislead after a checkout or a copy.
 * @param {readonly string[]} paths Files and folders of the project; missing ones count as empty.
 * @param {RegExp} [leaveOut]
 * @returns {string}
 */
export function hashOf(paths, leaveOut) {
  const hash = createHash("sha256");
  /** @type {(path: string) => void} */
  const add = (path) => {
    if (leaveOut?.test(path)) return;
    const stats = statSync(inProject(path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(inProject(path)).sort()) add(`${path}/${name}`);
    } else if (stats) {
      hash.update(`${path}\0${stats.size}\0`).update(readFileSync(inProject(path)));
    }
  };
  paths.forEach(add);
  return hash.digest("hex");
}

/**
 * Makes a folder again unless it was last made, to the end, from the same inputs.
 * @param {string} folder
 * @param {string} inputs
 * @param {() => Promise<void>} make
 * @returns {Promise<void>}
 */
export async function unlessFresh(folder, inputs, make) {
  const stamp = inProject(folder, ".made-from");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === inputs) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, inputs);
}
