import { checkCanListen } from "../lib/cli/listen.js";
import { stopWithParent } from "../lib/cli/serving.js";
import { readConfig } from "../lib/server/config.js";
import { ensureBuilt } from "./support/build.js";
import { becomeCommand } from "./support/command.js";
import { main } from "./support/run.js";

await main(async () => {
  // The command checks these too, but only after a build that can take minutes.
  const config = readConfig(process.env);
  if (process.env.npm_lifecycle_event) stopWithParent();
  await checkCanListen(config);
  await ensureBuilt();
  await becomeCommand(["serve"]);
});
