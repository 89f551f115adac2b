import { readConfig } from "../lib/server/config.js";
import { ensureBuilt } from "./support/build.js";
import { checkCanListen } from "./support/ports.js";
import { main } from "./support/run.js";
import { serve, stopWithParent } from "./support/serve.js";

await main(async () => {
  const config = readConfig(process.env);
  if (process.env.npm_lifecycle_event) stopWithParent();
  await checkCanListen(config);
  await ensureBuilt();
  await serve("start", config);
});
