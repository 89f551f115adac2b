import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { freeLoopbackPort } from "@/scripts/support/ports.js";

const DEBIAN_FOLDER = "/usr/lib/postgresql";
const START_MS = 30_000;

export const POSTGRES_PASSWORD = "scratch-password";

export interface PostgresServer {
  /** Creates an empty database and gives its URL. */
  createDatabase(): Promise<string>;
  /** Ends every connection and keeps the data. With `crash`, it writes nothing more first. */
  stop(options?: { crash?: boolean }): Promise<void>;
  /** Starts it again, on the same port. */
  start(): Promise<void>;
  restart(options?: { crash?: boolean }): Promise<void>;
  /** Stops it and deletes its data. */
  destroy(): Promise<void>;
}

function programsFolder(): string {
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER) : [];
  const folder = [
    ...(process.env.PATH ?? "").split(path.delimiter),
    ...versions
      .sort()
      .reverse()
      .map((version) => path.join(DEBIAN_FOLDER, version, "bin")),
  ].find((candidate) =>
    ["initdb", "initdb.exe"].some((name) => existsSync(path.join(candidate, name))),
  );
  if (!folder) {
    throw new Error(
      "PostgreSQL is missing: install it (apt-get install postgresql), or put its initdb on PATH.",
    );
  }
  return folder;
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: idOf("-u"), gid: idOf("-g") };
}

export async function queryPostgres(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** A real, throwaway server on a free loopback port. */
export async function startPostgres(): Promise<PostgresServer> {
  const programs = programsFolder();
  const user = unprivilegedUser();
  const folder = mkdtempSync(path.join(tmpdir(), "apportion-postgres-"));
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { cwd: folder, ...user };
  writeFileSync(path.join(folder, "password"), POSTGRES_PASSWORD, { mode: 0o644 });
  execFileSync(
    path.join(programs, "initdb"),
    "-D data -U apportion --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync".split(
      " ",
    ),
    { ...options, stdio: "pipe" },
  );
  const port = await freeLoopbackPort();
  const urlOf = (name: string) =>
    `postgresql://apportion:${POSTGRES_PASSWORD}@127.0.0.1:${port}/${name}`;
  let server: ChildProcess | undefined;
  let databases = 0;
  const isRunning = () => server?.exitCode === null && server.signalCode === null;
  const stopAtExit = () => server?.kill("SIGQUIT");
  process.on("exit", stopAtExit);

  async function start() {
    const args = ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", ""];
    server = spawn(path.join(programs, "postgres"), args, {
      ...options,
      stdio: ["ignore", "ignore", "pipe"],
    });
    let log = "";
    server.stderr?.on("data", (text) => (log += text));
    const deadline = Date.now() + START_MS;
    while (!(await queryPostgres(urlOf("postgres"), "SELECT 1").catch(() => undefined))) {
      if (!isRunning() || Date.now() > deadline)
        throw new Error(`PostgreSQL did not start:\n${log}`);
      await sleep(50);
    }
  }

  async function stop({ crash = false } = {}) {
    if (!server || !isRunning()) return;
    server.kill(crash ? "SIGQUIT" : "SIGINT");
    await once(server, "exit");
  }

  await start();
  return {
    async createDatabase() {
      const name = `scratch_${++databases}`;
      await queryPostgres(urlOf("postgres"), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    start,
    stop,
    async restart(how) {
      await stop(how);
      await start();
    },
    async destroy() {
      await stop({ crash: true });
      process.off("exit", stopAtExit);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
