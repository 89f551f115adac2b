export const STATUS_BY_CODE = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  "not-found": 404,
  "already-exists": 409,
  "no-room": 409,
  "in-use": 409,
  "node-state": 409,
  "static-reservation": 409,
  "over-guaranteed": 409,
  "below-consumed": 409,
  "quota-limit": 409,
  "every-node": 409,
  "not-running": 409,
  "cannot-undo": 409,
  "stale-draft": 409,
  "replica-sets": 409,
  "request-rules": 409,
  "already-answered": 409,
  "sign-in-off": 409,
  "not-demo": 409,
  observed: 409,
  "stale-preview": 409,
  "missed-update": 409,
  "key-reused": 409,
  "too-large": 413,
  "too-many-requests": 429,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof STATUS_BY_CODE;

/** Where in a request the cause lies, so that a form or an importer can point at it. */
export interface Place {
  /** The position of the command in its batch, from 0. */
  readonly command?: number;
  /** A dotted path within the command, such as `limits.cpu`. */
  readonly field?: string;
}

/** A request that we decline, with a sentence for the person who made it. Anything else thrown is a bug. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly status: number;

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly place: Place = {},
    /** Further members of the reply, beside `error`. */
    readonly extra: Readonly<Record<string, unknown>> = {},
  ) {
    super(message);
    this.status = STATUS_BY_CODE[code];
  }
}

/** Goes by name, since Next evaluates a module several times and `instanceof` fails across the copies. */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}

/** The outcome of reading a value that a person typed. */
export type Parsed<Value> =
  { readonly ok: true; readonly value: Value } | { readonly ok: false; readonly problem: string };
