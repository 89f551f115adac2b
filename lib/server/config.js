// Plain JavaScript with no imports: the start script reads this before anything is installed.

/**
 * @typedef {object} Config
 * @property {string} host
 * @property {number} port
 * @property {string} [dataDir]
 * @property {string} [databaseUrl] Used in place of `dataDir` when set.
 */

const OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
const LOOPBACK = new RegExp(`^(localhost|127(\\.${OCTET}){3}|::1|\\[::1\\])$`, "i");

/**
 * @param {string} hostname Without a port. An IPv6 address may be in brackets.
 * @returns {boolean}
 */
export function isLoopbackHost(hostname) {
  return LOOPBACK.test(hostname);
}

/**
 * Reads the settings, or throws a sentence for the operator. An empty variable counts as unset.
 * @param {Readonly<Record<string, string | undefined>>} env
 * @returns {Config}
 */
export function readConfig(env) {
  const port = env.PORT || "3000";
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65535) {
    throw new Error(`PORT is "${port}", but must be a whole number from 1 to 65535.`);
  }
  const host = env.APPORTION_HOST || "127.0.0.1";
  if (!isLoopbackHost(host)) {
    throw new Error(
      `APPORTION_HOST is "${host}", but this version has no sign-in, so it listens on loopback only. Unset it, or use 127.0.0.1.`,
    );
  }
  if (env.APPORTION_ADMIN_TOKEN) {
    throw new Error(
      "APPORTION_ADMIN_TOKEN is set, but this version has no sign-in, so the token would protect nothing. Unset it.",
    );
  }
  const { APPORTION_DATA_DIR: dataDir, DATABASE_URL: databaseUrl } = env;
  if (databaseUrl && !/^postgres(ql)?:\/\//.test(databaseUrl)) {
    throw new Error(
      "DATABASE_URL must start with postgresql://. Unset it to use SQLite, in APPORTION_DATA_DIR.",
    );
  }
  return {
    host: host.replace(/^\[|\]$/g, ""),
    port: Number(port),
    ...(dataDir ? { dataDir } : {}),
    ...(databaseUrl ? { databaseUrl } : {}),
  };
}
