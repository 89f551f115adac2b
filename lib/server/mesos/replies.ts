/** Replies as Mesos gives them: JSON, an empty body, or an error in plain text. */
import { isRefusal } from "@/lib/model/refusal";
import { streamOf } from "../http/downloads";
import { failureHeaders, failureOf } from "../http/failure";

export function textReply(
  status: number,
  text: string,
  headers: Record<string, string> = {},
): Response {
  return new Response(text, {
    status,
    headers: {
      "content-type": "text/plain; charset=utf-8",
      "x-content-type-options": "nosniff",
      ...headers,
    },
  });
}

export function failureReply(error: unknown): Response {
  const { status, body } = failureOf(error);
  // Mesos has no status for an amount that is too large, but 400.
  return textReply(
    isRefusal(error) ? error.status : status,
    body.error.message,
    failureHeaders(status),
  );
}

function isLazy(value: unknown): value is Iterable<unknown> {
  return value instanceof Object && !Array.isArray(value) && Symbol.iterator in value;
}

function holdsLazy(value: unknown, depth: number): value is object {
  if (depth === 0 || !(value instanceof Object) || Array.isArray(value)) return false;
  return Object.values(value).some((member) => isLazy(member) || holdsLazy(member, depth - 1));
}

/** Deep enough for `GET_STATE`'s tasks. */
const DEEPEST_LIST = 3;

function* jsonOf(value: unknown): Generator<string> {
  let separator = "";
  if (isLazy(value)) {
    yield "[";
    for (const item of value) {
      yield separator;
      yield* jsonOf(item);
      separator = ",";
    }
    yield "]";
  } else if (holdsLazy(value, DEEPEST_LIST)) {
    yield "{";
    for (const [key, member] of Object.entries(value)) {
      if (member === undefined) continue;
      yield `${separator}${JSON.stringify(key)}:`;
      yield* jsonOf(member);
      separator = ",";
    }
    yield "}";
  } else {
    yield JSON.stringify(value);
  }
}

/** A generator in `value` is written as a list, an item at a time. */
export function jsonReply(value: object): Response {
  const headers = { "content-type": "application/json", "cache-control": "no-store" };
  return new Response(streamOf(jsonOf(value)), { headers });
}
