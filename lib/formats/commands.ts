/** Gathers an import's commands, each checked by the model and kept with its place. */
import { isDeepStrictEqual } from "node:util";
import { type Command, type CommandInput, commandSchema } from "@/lib/model/commands";
import { formatNumber } from "@/lib/model/format";
import { type FileReport, quoted } from "./report";

export interface SourcedCommand {
  readonly input: CommandInput;
  readonly command: Command;
  readonly file: string;
  /** Unset for the removal of something that the file lacks. */
  readonly line?: number;
}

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

  /** Counts a record that the file gives, and tells whether the command would change anything. */
  compare(name: string, put: SourcedCommand, current: object | undefined): boolean {
    const differs = !restates(put, current);
    this.add(!differs ? "unchanged" : current ? "changed" : "added", name);
    return differs;
  }

  summary(removes: boolean = false): string {
    const parts = Object.entries(this.counts).map(
      ([outcome, { count }]) => `${formatNumber(count)} ${outcome}`,
    );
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
