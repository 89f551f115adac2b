import { randomInt } from "node:crypto";
import { tryPort } from "../../lib/cli/listen.js";

/** Below those that systems give to outgoing connections, one of which could take it before it is used. */
const [LOWEST, PAST_HIGHEST] = [12_000, 32_000];
const TRIES = 20;

/** @returns {Promise<number>} */
export async function freeLoopbackPort() {
  for (let tried = 1; ; tried++) {
    const port = randomInt(LOWEST, PAST_HIGHEST);
    try {
      await tryPort("127.0.0.1", port);
      return port;
    } catch (error) {
      if (tried === TRIES) throw error;
    }
  }
}
