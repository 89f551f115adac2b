/** Makes Next's standalone output into a folder that works wherever npm unpacks it. */
import {
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { inProject, ROOT } from "./project.js";

export const SERVER_FOLDER = "dist/server";

const STANDALONE = inProject(".next/standalone");

/** Holds one platform's binary, so it is installed as a dependency instead. */
const NATIVE_PACKAGE = "libsql";

/** Binaries, the image optimizer that is turned off, tests, and what only a build or debugger reads. */
const LEFT_OUT =
  /\/node_modules\/(libsql|@libsql\/(linux|darwin|win32)-[^/]+|sharp|@img|[^/]+\/test)$|\.(nft\.json|map)$/;

/** Next records where it was built, and never looks there. */
const NAMES_THE_CHECKOUT = ["server.js", ".next/required-server-files.json"];

/**
 * Next imports an external package by a link with a hashed name, which this stands in for.
 * @param {string} folder
 * @returns {void}
 */
function forwardToInstalled(folder) {
  mkdirSync(folder);
  const manifest = {
    type: "commonjs",
    exports: { ".": "./index.js", "./promise": "./promise.js" },
  };
  writeFileSync(path.join(folder, "package.json"), `${JSON.stringify(manifest)}\n`);
  for (const [entry, file] of Object.entries(manifest.exports)) {
    const name = path.posix.join(NATIVE_PACKAGE, entry);
    writeFileSync(path.join(folder, file), `module.exports = require("${name}");\n`);
  }
}

/**
 * Follows links, since `npm pack` drops them.
 * @param {string} from
 * @param {string} to
 * @returns {void}
 */
function copy(from, to) {
  if (LEFT_OUT.test(`/${path.relative(ROOT, from).replaceAll(path.sep, "/")}`)) return;
  if (!statSync(from).isDirectory()) return copyFileSync(from, to);
  if (path.basename(realpathSync(from)) === NATIVE_PACKAGE) return forwardToInstalled(to);
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) copy(path.join(from, name), path.join(to, name));
}

/** @returns {void} */
export function assembleServer() {
  const target = inProject(SERVER_FOLDER);
  mkdirSync(target, { recursive: true });
  // By name, since Next also copies a developer's .env files there.
  for (const name of ["server.js", ".next", "node_modules"]) {
    copy(path.join(STANDALONE, name), path.join(target, name));
  }
  copy(inProject(".next/static"), path.join(target, ".next/static"));
  if (readdirSync(ROOT).includes("public")) copy(inProject("public"), path.join(target, "public"));
  const checkout = JSON.stringify(ROOT).slice(0, -1);
  for (const file of NAMES_THE_CHECKOUT.map((name) => path.join(target, name))) {
    const text = readFileSync(file, "utf8").replaceAll(`${checkout}"`, '"."');
    writeFileSync(file, text.replaceAll(`${checkout}/`, '"./'));
  }
}
