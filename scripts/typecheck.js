import { ensurePrepared } from "./support/build.js";
import { commandOf } from "./support/project.js";
import { main, runNode } from "./support/run.js";

await main(async () => {
  await ensurePrepared();
  // These check what each page and route exports, which the build is told to leave to this script.
  await runNode("generate the routes' types", [commandOf("next"), "typegen"], {
    output: "nowhere",
  });
  await runNode("pass the type check", [commandOf("typescript", "tsc")]);
});
