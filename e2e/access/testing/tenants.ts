/** A server with sign-in on, and its callers. */
import { expect } from "vitest";
import { ADMIN_TOKEN, callAs, startSignInServer } from "@/e2e/testing/sign-in";

export const C = "/api/v1/clusters/main";

export async function serverWith(commands: object[], env: Record<string, string> = {}) {
  const server = await startSignInServer(env);
  const admin = callAs(server.url, ADMIN_TOKEN);
  const must = async (method: string, path: string, body?: object) => {
    const reply = await admin(method, path, body);
    expect(reply.status, reply.text).toBeLessThan(300);
    return JSON.parse(reply.text || "{}");
  };
  await must("POST", "/api/v1/clusters", { id: "main" });
  await must("POST", `${C}/changes`, { commands });
  const tokenFor = async (name: string, ...grants: object[]): Promise<string> =>
    (
      await must("POST", "/api/v1/tokens", {
        name,
        grants: grants.map((grant) => ({ cluster: "main", ...grant })),
      })
    ).token;
  return {
    server,
    admin,
    must,
    tokenFor,
    as: async (name: string, ...grants: object[]) =>
      callAs(server.url, await tokenFor(name, ...grants)),
  };
}
