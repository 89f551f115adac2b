import { startServer } from "./server";

export const ADMIN_TOKEN = "the-admin-token-of-a-test";
export const PASSWORD = "a password of a test ";

export const startSignInServer = (env: Record<string, string> = {}) =>
  startServer({ APPORTION_ADMIN_TOKEN: ADMIN_TOKEN, ...env });

/** `credentials` is a token, or headers. An event stream is only opened. */
export function callAs(url: string, credentials: string | Record<string, string> = {}) {
  const own =
    typeof credentials === "string" ? { authorization: `Bearer ${credentials}` } : credentials;
  return async (method: string, path: string, body?: object) => {
    const isJson = body && !(body instanceof FormData);
    const reply = await fetch(url + path, {
      method,
      headers: { ...own, ...(isJson && { "content-type": "application/json" }) },
      body: isJson ? JSON.stringify(body) : body,
      redirect: "manual",
    });
    const isStream = reply.headers.get("content-type") === "text/event-stream";
    const text = isStream ? ((await reply.body?.cancel()) ?? "") : await reply.text();
    const cookie = reply.headers
      .getSetCookie()
      .map((one) => one.split(";")[0])
      .join("; ");
    return { status: reply.status, headers: reply.headers, text, cookie };
  };
}
