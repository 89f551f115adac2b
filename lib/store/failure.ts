import { isRefusal, Refusal } from "@/lib/model/refusal";

interface DriverFailure {
  readonly meta?: { readonly driverAdapterError?: unknown };
  readonly cause?: {
    readonly originalCode?: string;
    readonly originalMessage?: string;
    readonly kind?: string;
  };
}

const REASON_BY_KIND: Readonly<Record<string, string>> = {
  DatabaseNotReachable: "it cannot be reached",
  ConnectionClosed: "it closed the connection",
  SocketTimeout: "it did not answer in time",
  AuthenticationFailed: "it refused the user name or password",
  DatabaseAccessDenied: "it refused this user",
};

const OUR_OWN_MISTAKES = new Set(["TypeError", "RangeError", "PrismaClientValidationError"]);

function causeOf(error: unknown): DriverFailure["cause"] {
  return (((error as DriverFailure).meta?.driverAdapterError ?? error) as DriverFailure).cause;
}

/** On PostgreSQL, the SQLSTATE. */
export function driverCodeOf(error: unknown): string | undefined {
  return causeOf(error)?.originalCode;
}

/** The driver's own words, without the query and source excerpt that Prisma puts around them. */
function reasonFor(error: Error): string {
  const cause = causeOf(error);
  const lastLine = error.message.trim().split("\n").at(-1);
  return REASON_BY_KIND[cause?.kind ?? ""] ?? cause?.originalMessage ?? (lastLine || error.name);
}

/** Turns a failure of the database into an `unavailable` refusal. */
export async function orUnavailable<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (isRefusal(error) || !(error instanceof Error) || OUR_OWN_MISTAKES.has(error.name)) {
      throw error;
    }
    const reason = reasonFor(error).replace(/\.$/, "");
    throw new Refusal("unavailable", `The database is unavailable: ${reason}.`);
  }
}
