// Plain JavaScript with no imports: the start script reads this before anything is installed.

/**
 * @typedef {object} Config
 * @property {string} host
 * @property {number} port
 * @property {string} [dataDir]
 * @property {string} [databaseUrl] Used in place of `dataDir` when set.
 * @property {SignIn} [signIn] Set when sign-in is on.
 */

/**
 * @typedef {object} SignIn
 * @property {string} adminToken
 * @property {string} [publicUrl] The origin at which people reach the server.
 * @property {Oidc} [oidc]
 */

/** @typedef {{ issuer: string, clientId: string, clientSecret?: string, scopes: string[], groupsClaim: string, trustsEmails: boolean }} Oidc */

/** @typedef {Readonly<Record<string, string | undefined>>} Env */

export const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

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
 * @param {Env} env
 * @param {string} name
 * @returns {URL | undefined}
 */
function addressIn(env, name) {
  const text = env[name];
  if (!text) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.search) return url;
  throw new Error(`${name} must be an address such as https://example.com.`);
}

/**
 * @param {Env} env
 * @param {string} name
 * @param {readonly string[]} choices
 * @returns {string | undefined}
 */
function choiceIn(env, name, choices) {
  const text = env[name];
  if (!text || choices.includes(text)) return text;
  throw new Error(`${name} is "${text}", but must be one of ${choices.join(", ")}.`);
}

/**
 * @param {Env} env
 * @returns {SignIn | undefined}
 */
function readSignIn(env) {
  const { APPORTION_ADMIN_TOKEN: adminToken, APPORTION_OIDC_CLIENT_ID: clientId } = env;
  const [own, issuer] = ["APPORTION_PUBLIC_URL", "APPORTION_OIDC_ISSUER"].map((name) =>
    addressIn(env, name),
  );
  if (!adminToken) {
    if (!own && !issuer) return undefined;
    throw new Error(
      "A public address or an OpenID provider needs sign-in. Set APPORTION_ADMIN_TOKEN.",
    );
  }
  if (!/^[!-~]+$/.test(adminToken)) {
    throw new Error("APPORTION_ADMIN_TOKEN goes in a header, so it must be ASCII with no spaces.");
  }
  if (own && own.pathname !== "/") throw new Error("APPORTION_PUBLIC_URL must have no path.");
  if (!issuer && !clientId) return { adminToken, publicUrl: own?.origin };
  if (!issuer || !clientId || !own) {
    throw new Error(
      "An OpenID provider needs APPORTION_OIDC_ISSUER, APPORTION_OIDC_CLIENT_ID and APPORTION_PUBLIC_URL.",
    );
  }
  const oidc = {
    issuer: issuer.href.replace(/\/$/, ""),
    clientId,
    clientSecret: env.APPORTION_OIDC_CLIENT_SECRET || undefined,
    scopes: (env.APPORTION_OIDC_SCOPES || "openid email profile").split(/[ ,]+/),
    groupsClaim: env.APPORTION_OIDC_GROUPS_CLAIM || "groups",
    trustsEmails: choiceIn(env, "APPORTION_OIDC_TRUST_EMAILS", ["true", "false"]) === "true",
  };
  return { adminToken, publicUrl: own.origin, oidc };
}

/**
 * Reads the settings, or throws a sentence for the operator. An empty variable counts as unset.
 * @param {Env} env
 * @returns {Config}
 */
export function readConfig(env) {
  const port = env.PORT || "3000";
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65535) {
    throw new Error(`PORT is "${port}", but must be a whole number from 1 to 65535.`);
  }
  // The log reads it too, as it is opened, and would stop the server with a stack trace.
  choiceIn(env, "APPORTION_LOG_LEVEL", LOG_LEVELS);
  const host = env.APPORTION_HOST || "127.0.0.1";
  const signIn = readSignIn(env);
  if (!signIn && !isLoopbackHost(host)) {
    throw new Error(
      `APPORTION_HOST is "${host}", but with no sign-in the server listens on loopback only. Set APPORTION_ADMIN_TOKEN, or use 127.0.0.1.`,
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
    ...(signIn ? { signIn } : {}),
    ...(dataDir ? { dataDir } : {}),
    ...(databaseUrl ? { databaseUrl } : {}),
  };
}
