// The `apportion` command in a checkout, built first if the sources have changed.
import { stopWithParent } from "../lib/cli/serving.js";
import { ensureBuilt, ensureCommandBuilt } from "./support/build.js";
import { becomeCommand } from "./support/command.js";
import { main } from "./support/run.js";

await main(async () => {
  const args = process.argv.slice(2);
  if (process.env.npm_lifecycle_event) stopWithParent();
  await (args[0] === "serve" && !args.includes("--help") ? ensureBuilt() : ensureCommandBuilt());
  // npm runs a script in the project's folder, but the paths are from where the user stands.
  if (process.env.npm_lifecycle_event === "apportion") process.chdir(process.env.INIT_CWD ?? ".");
  await becomeCommand(args);
});
