import { pathToFileURL } from "node:url";
import { inProject } from "./project.js";

export const COMMAND_FOLDER = "dist/cli";

/** The package's `apportion`, once built. */
export const COMMAND = inProject(COMMAND_FOLDER, "main.js");

// Bundled CommonJS packages still call `require` for Node's own modules.
const REQUIRE = `import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url);`;

/** @returns {Promise<void>} */
export async function bundleCommand() {
  const { build } = await import("esbuild");
  await build({
    absWorkingDir: inProject(),
    entryPoints: ["lib/cli/main.ts"],
    outdir: COMMAND_FOLDER,
    bundle: true,
    // So that the database drivers load only for the commands that use them.
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: ["libsql"],
    // Its main file loads its parts in a way that no bundler can follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    banner: { js: REQUIRE },
  });
}

/**
 * Runs the built command in this process, which leaves no child to pass signals to.
 * @param {readonly string[]} args
 * @returns {Promise<void>}
 */
export async function becomeCommand(args) {
  process.argv = [process.execPath, COMMAND, ...args];
  await import(pathToFileURL(COMMAND).href);
}
