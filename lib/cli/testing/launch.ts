import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { COMMAND } from "@/scripts/support/command.js";

export interface Launch {
  cwd?: string;
  env?: Record<string, string>;
  input?: string | Buffer;
}

const SETTINGS = /^(APPORTION_|DATABASE_URL$|PORT$|NODE_ENV$|npm_lifecycle_|npm_config_loglevel$)/;

/** Starts a program with none of the caller's own settings. It ends with the test at the latest. */
export function launch([program, ...args]: string[], { cwd, env, input = "" }: Launch = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !SETTINGS.test(name));
  const child = spawn(program!, args, {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv,
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  child.stdin.on("error", () => {}).end(input);
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const untilPrinted = (text: string) =>
    expect.poll(() => output.stdout + output.stderr, { timeout: 50_000 }).toContain(text);
  return { child, ended, untilPrinted };
}

/** The built `apportion` command. */
export function launchCommand(args: string[], options?: Launch) {
  return launch([process.execPath, COMMAND, ...args], options);
}
