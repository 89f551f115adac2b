import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { commandOf, ROOT } from "./project.js";
import { NO_TELEMETRY } from "./run.js";

/** @typedef {import("../../lib/server/config.js").Config} Config */

const SHUTDOWN_MS = 20_000;

// Read before the build, which is long enough for the parent to be killed in.
const PARENT = process.ppid;

/** @returns {boolean} */
function isOrphan() {
  if (process.platform !== "win32") return process.ppid !== PARENT;
  try {
    return !process.kill(PARENT, 0);
  } catch {
    return true;
  }
}

/**
 * npm cannot pass a SIGKILL on, so this notices that it has gone, and stops as if told to.
 * @returns {void}
 */
export function stopWithParent() {
  const watch = setInterval(() => {
    if (!isOrphan()) return;
    clearInterval(watch);
    process.kill(process.pid, "SIGTERM");
  }, 100).unref();
}

/**
 * @param {Config} config
 * @returns {Promise<void>}
 */
async function announceOnceHealthy({ host, port }) {
  const address = `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
  for (let warned = false; ; await sleep(warned ? 1_000 : 100, undefined, { ref: false })) {
    const reply = await fetch(`${address}/api/v1/health`).catch(() => undefined);
    const body = await reply?.text().catch(() => "");
    if (reply?.ok) return console.log(`\nApportion is running at ${address}\n`);
    if (reply && !warned) {
      console.error(
        `${address} answers, but is not healthy (${reply.status}): ${body?.slice(0, 500)}`,
      );
      warned = true;
    }
  }
}

/**
 * Becomes the server. With no child process, there is none to orphan or to pass signals to.
 * @param {"start" | "dev"} mode
 * @param {Config} config
 * @returns {Promise<void>}
 */
export async function serve(mode, config) {
  Object.assign(process.env, NO_TELEMETRY, {
    NODE_ENV: mode === "dev" ? "development" : "production",
  });
  // Next waits for every open request, and a stalled client would keep it waiting for ever.
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => setTimeout(() => process.exit(1), SHUTDOWN_MS).unref());
  }
  const next = commandOf("next");
  const address = ["--hostname", config.host, "--port", String(config.port)];
  process.argv = [process.execPath, next, mode, ROOT, ...address];
  await import(pathToFileURL(next).href);
  await announceOnceHealthy(config);
}
