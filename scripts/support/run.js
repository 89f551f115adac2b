import { spawn } from "node:child_process";
import { once } from "node:events";
import { ROOT } from "./project.js";

export const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1" };

/** @type {readonly NodeJS.Signals[]} */
const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Where a script's output goes. Preparations keep off standard output, which `npm pack` and
 * `npm run apportion` need for their results.
 * @satisfies {Record<string, import("node:child_process").StdioOptions>}
 */
const STDIO = {
  stdout: "inherit",
  stderr: ["ignore", 2, 2],
  nowhere: ["ignore", "ignore", "pipe"],
};

/**
 * Runs a Node script in the project's folder, passing signals on, and throws unless it succeeds.
 * @param {string} task What it does, to complete "Could not ...".
 * @param {readonly string[]} args
 * @param {{ env?: Record<string, string | undefined>, output?: keyof typeof STDIO }} options
 * @returns {Promise<void>}
 */
export async function runNode(task, args, { env = {}, output = "stdout" } = {}) {
  const child = spawn(process.execPath, args, {
    cwd: ROOT,
    env: { ...process.env, ...NO_TELEMETRY, ...env },
    stdio: STDIO[output],
  });
  let complaints = "";
  child.stderr?.on("data", (text) => (complaints += text));
  let stopped = false;
  /** @type {(signal: NodeJS.Signals) => void} */
  const forward = (signal) => {
    stopped = true;
    child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  const [code] = await once(child, "close");
  for (const signal of STOP_SIGNALS) process.off(signal, forward);
  if (stopped) throw new Error("Stopped.");
  if (code !== 0) throw new Error(`${complaints}Could not ${task}.`);
}

/**
 * Runs a script's body, and ends with a sentence instead of a stack trace when it fails.
 * @param {() => Promise<void>} body
 * @returns {Promise<void>}
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
