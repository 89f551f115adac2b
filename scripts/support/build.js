import { readdirSync } from "node:fs";
import { ensureGenerated } from "./generate.js";
import { ensureInstalled } from "./install.js";
import { commandOf, ROOT } from "./project.js";
import { runNode } from "./run.js";
import { hashOf, unlessFresh } from "./stamp.js";

const SOURCE_FOLDERS = ["app", "components", "lib", "prisma", "public"];
const TOP_LEVEL_SOURCE = /\.(ts|js)$|^(package|package-lock|tsconfig)\.json$/;
const NOT_BUILT = /\.test\.tsx?$|\/(testing|generated|\.DS_Store)$|^next-env\.d\.ts$/;

/**
 * Everything that must be done before the code can run from source.
 * @returns {Promise<void>}
 */
export async function ensurePrepared() {
  await ensureInstalled();
  await ensureGenerated();
}

/** @returns {Promise<void>} */
export async function ensureBuilt() {
  await ensurePrepared();
  const topLevel = readdirSync(ROOT).filter((name) => TOP_LEVEL_SOURCE.test(name));
  const sources = hashOf([...SOURCE_FOLDERS, ...topLevel.sort()], NOT_BUILT);
  await unlessFresh(".next", sources, async () => {
    console.log("Building...");
    await runNode("build", [commandOf("next"), "build"], { env: { NODE_ENV: "production" } });
  });
}
