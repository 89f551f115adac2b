import { pathToFileURL } from "node:url";
import { checkCanListen } from "../lib/cli/listen.js";
import { becomeServer, stopWithParent } from "../lib/cli/serving.js";
import { readConfig } from "../lib/server/config.js";
import { ensurePrepared } from "./support/build.js";
import { commandOf, ROOT } from "./support/project.js";
import { main, NO_TELEMETRY } from "./support/run.js";

await main(async () => {
  const config = readConfig(process.env);
  if (process.env.npm_lifecycle_event) stopWithParent();
  await checkCanListen(config);
  await ensurePrepared();
  Object.assign(process.env, NO_TELEMETRY, { NODE_ENV: "development" });
  const next = commandOf("next");
  const address = ["--hostname", config.host, "--port", String(config.port)];
  process.argv = [process.execPath, next, "dev", ROOT, ...address];
  await becomeServer(pathToFileURL(next).href, config);
});
