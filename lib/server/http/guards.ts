/** With no sign-in, these keep other sites' pages from using a visitor's browser to reach the server. */
import { Refusal } from "@/lib/model/refusal";
import { isLoopbackHost } from "../config.js";

const READS = ["GET", "HEAD", "OPTIONS"];

export function guardRefusal({ method, headers }: Request): Refusal | undefined {
  const host = headers.get("host")?.toLowerCase() ?? "";
  // A name that an attacker has pointed at 127.0.0.1 arrives with the attacker's Host.
  if (!isLoopbackHost(host.replace(/:\d+$/, ""))) {
    return new Refusal("forbidden", "This server answers only to localhost, 127.0.0.1 and [::1].");
  }
  const origin = headers.get("origin")?.toLowerCase();
  if (READS.includes(method) || origin === undefined || origin === `http://${host}`)
    return undefined;
  return new Refusal("forbidden", "A page of another site may not make changes here.");
}
