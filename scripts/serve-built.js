// Serves the existing build, stale or not, for as long as the test that started it lives.
import { stopWithParent } from "../lib/cli/serving.js";
import { becomeCommand } from "./support/command.js";

stopWithParent();
await becomeCommand(["serve"]);
