// Plain JavaScript with no packages: the start script reads this before anything is installed.
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("@/lib/server/config.js").Config} Config */

const SHUTDOWN_MS = 60_000;
const STOP_SIGNALS = /** @type {const} */ (["SIGINT", "SIGTERM"]);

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
 * Next does the stopping: it takes no more connections, and waits for the requests in flight.
 * @returns {void}
 */
function superviseShutdown() {
  for (const signal of STOP_SIGNALS) {
    process.once(signal, () => {
      // Next is not listening yet, so there is nothing to finish.
      if (process.listenerCount(signal) === 0) process.exit(128 + constants.signals[signal]);
      // A stalled client would keep it waiting for ever.
      setTimeout(() => process.exit(1), SHUTDOWN_MS).unref();
    });
  }
}

/**
 * @param {Config} config
 * @returns {Promise<void>}
 */
async function announceOnceHealthy({ host, port }) {
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
  const address = `http://${reachable.includes(":") ? `[${reachable}]` : reachable}:${port}`;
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
 * Runs Next in this process. With no child, there is none to orphan or to pass signals to.
 * @param {string} script The URL of a script that starts Next when it is imported.
 * @param {Config} config
 * @returns {Promise<void>}
 */
export async function becomeServer(script, config) {
  superviseShutdown();
  // eslint-disable-next-line apportion/import-directions -- The script is not the project's source.
  await import(script);
  await announceOnceHealthy(config);
}
