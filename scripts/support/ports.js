import { tryPort } from "../../lib/cli/listen.js";

/** @returns {Promise<number>} */
export function freeLoopbackPort() {
  return tryPort("127.0.0.1", 0);
}
