/** These keep other sites' pages from using a visitor's browser to reach the server. */
import { Refusal } from "@/lib/model/refusal";
import { isLoopbackHost, readConfig } from "../config.js";

const READS = ["GET", "HEAD", "OPTIONS"];

/** Next answers such an address with a 500 of its own, before any route or page sees it. */
export function addressRefusal({ url }: Request): Refusal | undefined {
  try {
    decodeURIComponent(new URL(url).pathname);
    return undefined;
  } catch {
    return new Refusal("invalid", "The address has a % that is not part of a UTF-8 escape.");
  }
}

export function guardRefusal({ method, headers }: Request): Refusal | undefined {
  const { signIn } = readConfig(process.env);
  const host = headers.get("host")?.toLowerCase() ?? "";
  // A name that an attacker has pointed at 127.0.0.1 arrives with the attacker's Host, though with no cookie.
  if (!signIn && !isLoopbackHost(host.replace(/:\d+$/, ""))) {
    return new Refusal("forbidden", "This server answers only to localhost, 127.0.0.1 and [::1].");
  }
  const origin = headers.get("origin")?.toLowerCase();
  const isSecure = signIn?.publicUrl?.startsWith("https:");
  const own = [!isSecure && `http://${host}`, signIn && `https://${host}`, signIn?.publicUrl];
  if (READS.includes(method) || origin === undefined || own.includes(origin)) return undefined;
  return new Refusal("forbidden", "A page of another site may not make changes here.");
}
