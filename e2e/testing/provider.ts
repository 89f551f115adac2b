/** A real OpenID provider on loopback. It signs in whichever of its accounts was last chosen. */
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export async function startProvider(publicUrl: string) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const account = { email: "", email_verified: true, groups: [] as string[] };
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "apportion",
        client_secret: "a-secret",
        redirect_uris: [`${publicUrl}/api/v1/auth/callback/oidc`],
      },
    ],
    jwks: { keys: [privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["a-key"] },
    claims: { email: ["email", "email_verified"], profile: ["name", "groups"] },
    features: { devInteractions: { enabled: false } },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, name: sub.split("@")[0], ...account }),
    }),
  });
  const handle = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return handle(request, response);
    const grant = new provider.Grant({ accountId: account.email, clientId: "apportion" });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId: account.email },
      consent: { grantId: await grant.save() },
    });
  });
  return {
    account,
    env: {
      APPORTION_PUBLIC_URL: publicUrl,
      APPORTION_OIDC_ISSUER: issuer,
      APPORTION_OIDC_CLIENT_ID: "apportion",
      APPORTION_OIDC_CLIENT_SECRET: "a-secret",
    },
    stop: () => void server.close().closeAllConnections(),
  };
}
