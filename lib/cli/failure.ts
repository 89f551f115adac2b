import { getSystemErrorMap } from "node:util";
import { isRefusal } from "@/lib/model/refusal";

/** Scripts rely on these. docs/reference/cli.md lists them. */
export const EXIT = {
  failed: 1,
  usage: 2,
  invalid: 3,
  notFound: 4,
  refused: 5,
  unavailable: 6,
  forbidden: 7,
  doesNotFit: 8,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const EXIT_HELP = `Exit codes:
  0  done
  ${EXIT.failed}  any other failure, such as a file that cannot be written
  ${EXIT.usage}  wrong flags or settings
  ${EXIT.invalid}  the input is invalid, or past a limit
  ${EXIT.notFound}  no such file, database, cluster or record
  ${EXIT.refused}  refused by the present state
  ${EXIT.unavailable}  the server or its database is unreachable or busy; try again
  ${EXIT.forbidden}  not allowed
  ${EXIT.doesNotFit}  fit: not all of the tasks would run`;

const EXIT_BY_STATUS: Readonly<Record<number, ExitCode>> = {
  400: EXIT.invalid,
  401: EXIT.forbidden,
  403: EXIT.forbidden,
  404: EXIT.notFound,
  409: EXIT.refused,
  413: EXIT.invalid,
  429: EXIT.unavailable,
  502: EXIT.unavailable,
  503: EXIT.unavailable,
  504: EXIT.unavailable,
};

export function exitCodeFor(status: number): ExitCode {
  return EXIT_BY_STATUS[status] ?? EXIT.failed;
}

/** An expected failure, told as lines of text and never as a stack trace. */
export class CommandFailure extends Error {
  readonly lines: readonly string[];

  constructor(
    readonly exitCode: ExitCode,
    ...lines: string[]
  ) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}

export function asFailure(error: unknown): CommandFailure {
  if (error instanceof CommandFailure) return error;
  if (isRefusal(error)) return new CommandFailure(exitCodeFor(error.status), error.message);
  const trace = String(error instanceof Error ? error.stack : error).split("\n");
  return new CommandFailure(EXIT.failed, "Apportion hit a fault of its own:", ...trace);
}

/** Restates an error of the file system, and leaves any other as it is. */
export function fileFailure(verb: "read" | "write", file: string, error: unknown): unknown {
  const { code, errno } = error as NodeJS.ErrnoException;
  const [, reason] = getSystemErrorMap().get(errno ?? 0) ?? [];
  if (!reason) return error;
  const exitCode = code === "ENOENT" ? EXIT.notFound : EXIT.failed;
  return new CommandFailure(exitCode, `Cannot ${verb} ${file}: ${reason}.`);
}
