import { existsSync, readFileSync } from "node:fs";
import { inProject } from "./project.js";
import { runNode } from "./run.js";

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/**
 * @param {string} lockfile
 * @returns {Packages}
 */
function packagesIn(lockfile) {
  const file = inProject(lockfile);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/**
 * Goes by npm's own record of what it installed, so an install by hand counts too.
 * @returns {boolean}
 */
function isInstalled() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(([folder, wanted]) =>
    // Optional packages are mostly other platforms' binaries; "" is the project itself.
    installed[folder] ? installed[folder].version === wanted.version : wanted.optional || !folder,
  );
}

/** @returns {Promise<void>} */
export async function ensureInstalled() {
  if (isInstalled()) return;
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error("The dependencies are missing or out of date. Run `npm ci`.");
  console.error("Installing the dependencies...");
  // The build needs the development tools, whatever NODE_ENV says. No dependency needs its install
  // script, and Prisma's would download an engine from outside the registry.
  await runNode(
    "install the dependencies",
    [npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--loglevel=error"],
    { output: "stderr" },
  );
}
