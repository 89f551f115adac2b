/** Gathers an import's commands, each checked by the model and kept with its place. */
import { isDeepStrictEqual } from "node:util";
import { type CommandInput, commandSchema } from "@/lib/model/commands";
import type { SourcedCommand } from "./csv/types";
import { type FileReport, quoted } from "./report";

type Outcome = "added" | "changed" | "unchanged" | "missing";

const MOST_NAMES = 50;

export class Tallies {
  readonly counts: Record<Outcome, { count: number; names: string[] }> = {
    added: { count: 0, names: [] },
    changed: { count: 0, names: [] },
    unchanged: { count: 0, names: [] },
    missing: { count: 0, names: [] },
  };

  add(outcome: Outcome, name: string): void {
    if (this.counts[outcome].count++ < MOST_NAMES) this.counts[outcome].names.push(name);
  }

  summary(removes: boolean = false): string {
    const parts = Object.entries(this.counts).map(([outcome, { count }]) => `${count} ${outcome}`);
    const fate = this.counts.missing.count === 0 ? "" : removes ? " and removed" : " and kept";
    return parts.join(", ") + fate;
  }
}

/** Undefined once its faults are reported. */
export function commandFrom(
  input: CommandInput,
  { file, report }: { file: string; report: FileReport },
  line?: number,
): SourcedCommand | undefined {
  const { data: command, error } = commandSchema.safeParse(input);
  for (const { path, message } of error?.issues ?? []) {
    const owner = "name" in input ? ` of ${quoted(input.name)}` : "";
    report.error(`The ${path.join(".")}${owner}: ${message}`, line);
  }
  return command && { input, command, file, line };
}

/** Whether a command that gives every field would leave the record as it is. */
export function restates({ command }: SourcedCommand, record: object | undefined): boolean {
  const plain = (value: object): unknown =>
    JSON.parse(JSON.stringify({ ...value, type: undefined, state: undefined }));
  return record !== undefined && isDeepStrictEqual(plain(command), plain(record));
}
