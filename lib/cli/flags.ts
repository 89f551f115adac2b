/** The flags that several commands share. */
import { type Command, InvalidArgumentError, Option } from "commander";

export const DEFAULT_SERVER = "http://127.0.0.1:3000";

export interface ServerFlags {
  readonly server?: string;
  readonly cluster?: string;
}

export interface WriteFlags extends ServerFlags {
  readonly dryRun?: boolean;
  readonly reason?: string;
  readonly digest?: string;
  readonly idempotencyKey?: string;
  readonly json?: boolean;
}

export interface DatabaseFlags {
  readonly dataDir?: string;
  readonly databaseUrl?: string;
}

/** Neither a script's unset variable nor a forgotten value may pass for a choice. */
export function givenValue(value: string): string {
  if (value === "") throw new InvalidArgumentError("It is empty.");
  if (value.startsWith("--")) throw new InvalidArgumentError("That is a flag, not a value.");
  return value;
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1.");
}

export function valueFlag(flag: string, description: string): Option {
  return new Option(flag, description).argParser(givenValue);
}

function headerValue(value: string): string {
  if (/^[ -~]*$/.test(value)) return givenValue(value);
  throw new InvalidArgumentError("Use printable ASCII characters.");
}

export function addFlags(command: Command, flags: readonly Option[]): Command {
  for (const flag of flags) command.addOption(flag);
  return command;
}

export function serverFlags(): Option[] {
  return [
    valueFlag(
      "--server <url>",
      `the server (env: APPORTION_URL, default: ${DEFAULT_SERVER}); APPORTION_TOKEN signs in to it`,
    ),
    valueFlag("--cluster <id>", "the cluster (env: APPORTION_CLUSTER, default: the only one)"),
  ];
}

export function writeFlags(): Option[] {
  return [
    new Option("--dry-run", "show what would happen, and change nothing"),
    valueFlag("--reason <text>", "why, for the audit trail"),
    valueFlag("--digest <digest>", "go ahead only if the dry run that printed this still holds"),
    new Option(
      "--idempotency-key <key>",
      "makes a retry safe: under one key, the change is applied once",
    ).argParser(headerValue),
    new Option("--json", "print the server's reply or refusal as JSON"),
    ...serverFlags(),
  ];
}

export function databaseFlags(): Option[] {
  return [
    valueFlag(
      "--data-dir <folder>",
      "the folder of the SQLite file (env: APPORTION_DATA_DIR, default: the user's data folder)",
    ).conflicts("databaseUrl"),
    valueFlag("--database-url <url>", "PostgreSQL, in place of SQLite (env: DATABASE_URL)"),
  ];
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
