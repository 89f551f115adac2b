/** better-auth, which handles passwords, cookies and OpenID Connect. Only the routes that we name reach it. */
import { createHmac } from "node:crypto";
import type { Auth, BetterAuthOptions } from "better-auth";
import { betterAuth } from "better-auth/minimal";
import { genericOAuth } from "better-auth/plugins/generic-oauth";
import { API_ROOT, SIGN_IN_PATH } from "@/lib/model/paths";
import type { Directory } from "@/lib/store/directory";
import type { Oidc, SignIn } from "../config.js";
import { log } from "../log";
import { groupsIn, SESSION_MS, storedGroups } from "./groups";
import { PASSWORD_LENGTHS } from "./schemas";

function provider(
  { issuer, clientId, clientSecret, scopes, groupsClaim, trustsEmails }: Oidc,
  now: () => number,
): ReturnType<typeof genericOAuth> {
  return genericOAuth({
    config: [
      {
        ...{ providerId: "oidc", clientId, clientSecret, scopes, overrideUserInfo: true },
        discoveryUrl: `${issuer}/.well-known/openid-configuration`,
        // The one method that every provider must support.
        authentication: clientSecret ? "basic" : undefined,
        requireIdTokenVerification: true,
        mapProfileToUser: (profile) => ({
          name: profile.name ?? profile.email ?? "",
          emailVerified: trustsEmails || profile.emailVerified,
          groups: storedGroups(profile[groupsClaim], now()),
        }),
      },
    ],
  });
}

export async function createAuth(
  { adminToken, publicUrl, oidc }: SignIn,
  directory: Directory,
  now: () => number,
): Promise<Auth> {
  const secret = createHmac("sha256", adminToken).update("apportion sessions").digest("hex");
  return betterAuth<BetterAuthOptions>({
    database: await directory.signInAdapter(),
    baseURL: publicUrl ?? "http://localhost",
    basePath: `${API_ROOT}/auth`,
    // Every server of one database has the same token, and changing it ends all sessions.
    // A lone `secret` would give way to the variable BETTER_AUTH_SECRETS.
    secrets: [{ version: 1, value: secret }],
    secret,
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTHS.least,
      maxPasswordLength: PASSWORD_LENGTHS.most,
    },
    // Neither refreshed nor, once expired, deleted when it is read, so that reading never writes.
    session: {
      expiresIn: SESSION_MS / 1000,
      disableSessionRefresh: true,
      deferSessionRefresh: true,
    },
    account: { storeStateStrategy: "cookie" },
    user: {
      additionalFields: { groups: { type: "string", required: false } },
      async validateUserInfo({ user, source }) {
        // Administrators know people by their address, so nobody may come in under another's.
        if (!user.emailVerified) return { error: "unverified" };
        // There is no open sign-up: someone new comes in only by a group that has been given grants.
        if (source.action !== "create-user") return undefined;
        const known = await directory.holders("group", groupsIn(user.groups, now()));
        return known.length > 0 ? undefined : { error: "no_grant" };
      },
    },
    plugins: oidc ? [provider(oidc, now)] : [],
    advanced: {
      cookiePrefix: "apportion",
      useSecureCookies: publicUrl?.startsWith("https:") ?? false,
    },
    onAPIError: { errorURL: SIGN_IN_PATH },
    // Its own goes by an address that the client can forge. Ours is in sessions.ts.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    logger: {
      level: "error",
      log: (_level, message) => log.warn({ from: "sign-in" }, String(message)),
    },
  });
}
