/**
 * API tokens. better-auth's plugin for these writes to the database at each use, which would queue
 * every read behind an import and fail it on a full disk.
 */
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { Caller } from "@/lib/model/grants";
import type { Directory } from "@/lib/store/directory";

const TOKEN = /^apt_([0-9a-f]{16})_[\w-]{43}$/;

export const SAFE_TOKEN_LENGTH = 20;

export const ADMIN_TOKEN: Caller = {
  kind: "token",
  id: "admin",
  name: "admin",
  admin: true,
  grants: [],
};

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function hashesTo(token: string, hash: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(token)), Buffer.from(hash));
}

export function newToken(): { id: string; token: string; hash: string } {
  const id = randomBytes(8).toString("hex");
  const token = `apt_${id}_${randomBytes(32).toString("base64url")}`;
  return { id, token, hash: sha256(token) };
}

/** `header` is `Bearer …` or, as DC/OS writes it, `token=…`. */
function tokenIn(header: string): string {
  return /^(?:bearer +|token=)(\S+)$/i.exec(header)?.[1] ?? "";
}

/** Whether it has the form of the tokens that we make. */
export function isIssued(header: string): boolean {
  return TOKEN.test(tokenIn(header));
}

export async function callerWithToken(
  directory: Directory,
  adminToken: string,
  header: string,
  now: number,
): Promise<Caller | undefined> {
  const token = tokenIn(header);
  if (hashesTo(token, sha256(adminToken))) return ADMIN_TOKEN;
  const [, id] = TOKEN.exec(token) ?? [];
  const [holder] = id ? await directory.holders("token", [id]) : [];
  if (
    !holder?.token ||
    !hashesTo(token, holder.token.hash) ||
    (holder.token.expiresAt ?? Infinity) <= now
  )
    return undefined;
  return {
    kind: "token",
    id: holder.id,
    name: holder.token.name,
    admin: holder.admin,
    grants: holder.grants,
  };
}
