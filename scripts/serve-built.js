// Serves the existing build, stale or not, for as long as the test that started it lives.
import { readConfig } from "../lib/server/config.js";
import { main } from "./support/run.js";
import { serve, stopWithParent } from "./support/serve.js";

await main(async () => {
  stopWithParent();
  await serve("start", readConfig(process.env));
});
