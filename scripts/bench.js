// Usage: bench.js [SECTION...] [--kubernetes FOLDER] [--postgres] [--every-row]
import { ensureBuilt } from "./support/build.js";
import { inProject } from "./support/project.js";
import { main, runNode } from "./support/run.js";

await main(async () => {
  await ensureBuilt();
  const node = ["--expose-gc", "--import", "tsx"];
  await runNode("run the benchmark", [
    ...node,
    inProject("bench/main.ts"),
    ...process.argv.slice(2),
  ]);
});
