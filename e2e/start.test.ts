import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkCanListen } from "@/lib/cli/listen.js";
import { freeLoopbackPort } from "@/scripts/support/ports.js";
import { ROOT } from "@/scripts/support/project.js";
import { startServer } from "./testing/server";

const PATIENTLY = { timeout: 30_000 };

function npmStart(env: Record<string, string>) {
  const dataDir = mkdtempSync(path.join(tmpdir(), "apportion-start-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("APPORTION_"));
  const npm: ChildProcess = spawn(process.execPath, [process.env.npm_execpath ?? "", "start"], {
    cwd: ROOT,
    env: {
      ...Object.fromEntries(inherited),
      NODE_ENV: "production",
      DATABASE_URL: "",
      APPORTION_DATA_DIR: dataDir,
      ...env,
    },
  });
  let output = "";
  npm.stdout?.on("data", (text) => (output += text));
  npm.stderr?.on("data", (text) => (output += text));
  // The pipes close only when every process that holds them has ended.
  const allEnded = once(npm, "close");
  onTestFinished(async () => {
    npm.kill();
    await allEnded;
    rmSync(dataDir, { recursive: true, force: true });
  });
  return { npm, allEnded, output: () => output };
}

test.each(["SIGINT", "SIGTERM", "SIGKILL"] as const)(
  "serves a fresh build as it is, and leaves nothing behind when npm gets %s",
  async (signal) => {
    const port = await freeLoopbackPort();
    const { npm, allEnded, output } = npmStart({ PORT: String(port) });
    await expect.poll(output, PATIENTLY).toContain(`running at http://127.0.0.1:${port}`);
    expect(output()).not.toMatch(/Installing|Generating|Building/);
    const reply = await fetch(`http://127.0.0.1:${port}/api/v1/health`);
    expect([reply.status, reply.headers.get("x-powered-by")]).toEqual([200, null]);
    npm.kill(signal);
    await allEnded;
    await expect(checkCanListen({ host: "127.0.0.1", port })).resolves.toBeUndefined();
  },
);

test("says so when the port is in use", async () => {
  const server = await startServer();
  onTestFinished(server.stop);
  const { allEnded, output } = npmStart({ PORT: String(server.port) });
  expect(await allEnded).toEqual([1, null]);
  expect(output()).toContain(`Port ${server.port} on 127.0.0.1 is in use`);
});

test("refuses another address than loopback without sign-in", async () => {
  const { allEnded, output } = npmStart({ APPORTION_HOST: "0.0.0.0" });
  expect(await allEnded).toEqual([1, null]);
  expect(output()).toContain("loopback only");
});
