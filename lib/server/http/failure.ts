import { namesALimit } from "@/lib/model/limits";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Failure } from "@/lib/views/api/schemas";
import { log } from "../log";

function placeOf({ place: { command, field } }: Refusal): string {
  const parts = [command === undefined ? "" : `commands.${command}`, field];
  const place = parts
    .filter(Boolean)
    .join(".")
    .replace(/\.(\d+)(?=\.|$)/g, "[$1]");
  return place && `${place}: `;
}

/** To a schema or a file's reader, a name that is too long is one more invalid value. */
function asLimitIfOne(refusal: Refusal): Refusal {
  const { code, message, place, extra } = refusal;
  const isLimit = code === "invalid" && namesALimit(message);
  return isLimit ? new Refusal("too-large", message, place, extra) : refusal;
}

/** The reply for anything thrown. What is not a refusal is a bug, whose details go only to the log. */
export function failureOf(error: unknown): { status: number; body: Failure } {
  if (!isRefusal(error)) {
    log.error({ err: error }, "request failed");
    const message = "The server hit a fault of its own. Its log has the details.";
    return { status: 500, body: { error: { code: "internal", message, detail: message } } };
  }
  const { code, status, message: detail, place, extra } = asLimitIfOne(error);
  if (code === "unavailable") log.warn(detail);
  const message = placeOf(error) + detail;
  return { status, body: { error: { code, message, detail, ...place }, ...extra } };
}

export function failureHeaders(status: number): Record<string, string> {
  if (status === 401) return { "www-authenticate": "Bearer" };
  return status === 429 || status === 503 ? { "retry-after": "1" } : {};
}

export function failureResponse(error: unknown): Response {
  const { status, body } = failureOf(error);
  return Response.json(body, { status, headers: failureHeaders(status) });
}
