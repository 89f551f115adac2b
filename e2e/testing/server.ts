import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freeLoopbackPort } from "@/scripts/support/ports.js";
import { inProject, ROOT } from "@/scripts/support/project.js";

const START_MS = 60_000;

export interface TestServer {
  readonly url: string;
  readonly port: number;
  readonly pid: number;
  /** All it has printed so far. */
  output(): string;
  /** Null while it runs, and if a signal ended it. */
  exitCode(): number | null;
  /** Sends SIGTERM and waits for the end. */
  stop(): Promise<void>;
  /** Sends SIGKILL and waits for the end. */
  kill(): Promise<void>;
}

/**
 * Starts the production build on loopback and waits until it is healthy. It takes none of the
 * caller's own settings. Unless `env` names a database, it gets a scratch one that ends with it.
 */
export async function startServer(
  env: Record<string, string> = {},
  { logFile }: { logFile?: string } = {},
): Promise<TestServer> {
  const port = Number(env.PORT ?? (await freeLoopbackPort()));
  const url = `http://127.0.0.1:${port}`;
  const scratch = await mkdtemp(path.join(tmpdir(), "apportion-server-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("APPORTION_"));
  const log = logFile ? openSync(logFile, "a") : "pipe";
  const child = spawn(process.execPath, [inProject("scripts/serve-built.js")], {
    cwd: ROOT,
    env: {
      ...Object.fromEntries(inherited),
      NODE_ENV: "production",
      PORT: String(port),
      APPORTION_DATA_DIR: scratch,
      // Empty rather than unset, or Next would fill it from a developer's .env file.
      DATABASE_URL: "",
      ...env,
    },
    stdio: ["ignore", log, "pipe"],
  });
  if (log !== "pipe") closeSync(log);
  let piped = "";
  child.stdout?.on("data", (text) => (piped += text));
  child.stderr?.on("data", (text) => (piped += text));
  const output = () => (logFile ? readFileSync(logFile, "utf8") : "") + piped;
  const ended = once(child, "close").then(() => rm(scratch, { recursive: true, force: true }));

  function end(signal: NodeJS.Signals): Promise<void> {
    child.kill(signal);
    return ended;
  }

  const deadline = Date.now() + START_MS;
  while (!output().includes(`is running at ${url}`)) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await end("SIGKILL");
      throw new Error(`The server did not start:\n${output()}`);
    }
    await sleep(20);
  }
  return {
    url,
    port,
    pid: child.pid as number,
    output,
    exitCode: () => child.exitCode,
    stop: () => end("SIGTERM"),
    kill: () => end("SIGKILL"),
  };
}
