// Usage: bench.js [SECTION...] [--kubernetes FOLDER] [--postgres] [--every-row]
import { ensureBuilt } from "./support/build.js";
import { inProject } from "./support/project.js";
import { main, runNode } from "./support/run.js";

/** Two folders down, as scripts/support is, so that what is bundled from there still finds the root. */
const BUNDLE = inProject("node_modules/.bench/main.mjs");

await main(async () => {
  await ensureBuilt();
  // Bundled as the server is. tsx names each closure as it is made, which slows the engine down.
  const { build } = await import("esbuild");
  await build({
    entryPoints: [inProject("bench/main.ts")],
    outfile: BUNDLE,
    bundle: true,
    platform: "node",
    format: "esm",
    packages: "external",
  });
  await runNode("run the benchmark", ["--expose-gc", BUNDLE, ...process.argv.slice(2)]);
});
