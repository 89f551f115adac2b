// npm runs this before it packs, also for an install from git, where it is the only script to run.
// It also runs it after installing a checkout's own dependencies, which needs no build.
import { realpathSync } from "node:fs";
import { ensureBuilt } from "./support/build.js";
import { ROOT } from "./support/project.js";
import { main } from "./support/run.js";

const { npm_command: command, npm_config_local_prefix: project = ROOT } = process.env;
const isPacking = command === "pack" || command === "publish";
const isForAnotherProject = realpathSync(project) !== ROOT;

if (isPacking || isForAnotherProject) await main(ensureBuilt);
