// Plain JavaScript with no packages: the start script reads this before anything is installed.
import { once } from "node:events";
import { createServer } from "node:net";

/**
 * Listens for a moment and lets go.
 * @param {string} host
 * @param {number} port
 * @returns {Promise<void>}
 */
export async function tryPort(host, port) {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, "listening");
  await once(server.close(), "close");
}

/**
 * @param {{ host: string, port: number }} address
 * @returns {Promise<void>}
 */
export async function checkCanListen({ host, port }) {
  try {
    await tryPort(host, port);
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
    throw new Error(
      code === "EADDRINUSE"
        ? `Port ${port} on ${host} is in use. Stop what is using it, or set PORT to another.`
        : `Cannot listen on port ${port} of ${host} (${message}). Check PORT and APPORTION_HOST.`,
    );
  }
}
