import { readdirSync, rmSync } from "node:fs";
import { bundleCommand, COMMAND_FOLDER } from "./command.js";
import { ensureGenerated } from "./generate.js";
import { ensureInstalled } from "./install.js";
import { commandOf, inProject, ROOT } from "./project.js";
import { runNode } from "./run.js";
import { hashOf, unlessFresh } from "./stamp.js";
import { assembleServer, SERVER_FOLDER } from "./standalone.js";

const SOURCE_FOLDERS = ["app", "components", "lib", "prisma", "public"];
const TOP_LEVEL_SOURCE = /\.(ts|js)$|^(package|package-lock|tsconfig)\.json$/;
const NOT_BUILT = /\.test\.tsx?$|\/(testing|generated|\.DS_Store)$|^next-env\.d\.ts$/;
const NOT_IN_SERVER = new RegExp(`${NOT_BUILT.source}|^lib/cli$`);

/**
 * Everything that must be done before the code can run from source.
 * @returns {Promise<void>}
 */
export async function ensurePrepared() {
  await ensureInstalled();
  await ensureGenerated();
}

/**
 * @param {string} folder
 * @param {string} inputs
 * @param {() => void | Promise<void>} make
 * @returns {Promise<void>}
 */
function remakeUnlessFresh(folder, inputs, make) {
  return unlessFresh(folder, inputs, async () => {
    rmSync(inProject(folder), { recursive: true, force: true });
    await make();
  });
}

/**
 * The `apportion` command alone, which takes a second.
 * @returns {Promise<void>}
 */
export async function ensureCommandBuilt() {
  await ensurePrepared();
  const sources = [
    "lib",
    "prisma",
    "package.json",
    "package-lock.json",
    "scripts/support/command.js",
  ];
  await remakeUnlessFresh(COMMAND_FOLDER, hashOf(sources, NOT_BUILT), bundleCommand);
}

/**
 * Makes dist/, which is what the package holds and what `npm start` and the tests run.
 * @returns {Promise<void>}
 */
export async function ensureBuilt() {
  await ensureCommandBuilt();
  const topLevel = readdirSync(ROOT).filter((name) => TOP_LEVEL_SOURCE.test(name));
  const sources = hashOf([...SOURCE_FOLDERS, ...topLevel.sort()], NOT_IN_SERVER);
  await remakeUnlessFresh(
    SERVER_FOLDER,
    sources + hashOf(["scripts/support/standalone.js"]),
    async () => {
      await unlessFresh(".next", sources, async () => {
        console.error("Building...");
        const env = { NODE_ENV: "production" };
        await runNode("build", [commandOf("next"), "build"], { env, output: "stderr" });
      });
      assembleServer();
    },
  );
}
