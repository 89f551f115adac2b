/** Forms use the public API, and have no powers that it lacks. */
import { type Effects, tasksIn } from "@/lib/model/audit";
import { counted, listed } from "@/lib/model/format";
import type { Failure } from "@/lib/views/api/schemas";

/** Why a form was not saved. Thrown by the API's refusals and by a form's own reading of its fields. */
export class FormError extends Error {
  constructor(
    message: string,
    readonly field?: string,
    readonly code: string = "invalid",
  ) {
    super(message);
  }
}

export function asFormError(thrown: unknown): FormError {
  return thrown instanceof FormError ? thrown : new FormError(String(thrown));
}

export const UNREACHABLE =
  "The server did not answer, so this may or may not have been saved. Check before trying again.";

export async function callApi<Reply>(
  path: string,
  method: string = "GET",
  body?: object,
  signal?: AbortSignal,
  token?: string,
): Promise<Reply> {
  const headers = {
    "content-type": "application/json",
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const { ok, reply } = await fetch(path, {
    method,
    headers,
    signal,
    body: body && JSON.stringify(body),
  })
    .then(async (response) => ({ ok: response.ok, reply: (await response.json()) as unknown }))
    .catch(() => {
      throw new FormError(UNREACHABLE, undefined, "unreachable");
    });
  if (ok) return reply as Reply;
  const { detail, field, code } = (reply as Failure).error;
  throw new FormError(detail, field, code);
}

/** "3 tasks started and 1 task moved.", or "" if nothing did. */
export function describeEffects(effects: Effects): string {
  const parts = (["started", "stopped", "moved"] as const).flatMap((what) => {
    const tasks = tasksIn(effects[what]);
    return tasks > 0 ? [`${counted(tasks, "task")} ${what}`] : [];
  });
  return parts.length > 0 ? `${listed(parts)}.` : "";
}
