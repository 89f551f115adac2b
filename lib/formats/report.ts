import { counted, formatNumber, listed } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import type { Refusal } from "@/lib/model/refusal";

type Severity = Diagnostic["severity"];

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];
export const MOST_PER_SEVERITY = 100;
const LONGEST_MESSAGE = 1_000;
const LONGEST_QUOTE = 80;

export function shortened(text: string, most: number = LONGEST_QUOTE): string {
  return text.length > most ? `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…` : text;
}

/** A user's text, fit to stand in a message. */
export function quoted(text: string): string {
  return `"${shortened(text).replace(/\p{Cc}/gu, " ")}"`;
}

const MOST_LISTED = 12;

/** "a, b and 3 more". */
export function someOf(names: readonly string[]): string {
  const rest = names.length - MOST_LISTED;
  const first = names.slice(0, MOST_LISTED).map((name) => shortened(name));
  return listed(rest > 0 ? [...first, `${formatNumber(rest)} more`] : first);
}

/** "slaves[3].id: This is required", as a report takes it. `path` leads to what was refused. */
export function faultOf({ place, message }: Refusal, path?: string): string {
  const field = [path, place.field].filter(Boolean).join(".");
  return [field, message.replace(/\.$/, "")].filter(Boolean).join(": ");
}

/** Says something of one file. The message is a sentence without its full stop. */
export type FileReport = Record<Severity, (message: string, line?: number) => void>;

/** Gathers an import's diagnostics. Past a cap it only counts, so a bad file cannot flood a reply. */
export class Report {
  private readonly kept: Record<Severity, Diagnostic[]> = { error: [], warning: [], info: [] };
  private readonly leftOut = new Map<Severity, { file: string; count: number }>();

  get failed(): boolean {
    return this.kept.error.length > 0;
  }

  about(file: string): FileReport {
    return {
      error: (message, line) => this.add("error", file, message, line),
      warning: (message, line) => this.add("warning", file, message, line),
      info: (message, line) => this.add("info", file, message, line),
    };
  }

  /** Errors first. */
  diagnostics(): Diagnostic[] {
    return SEVERITIES.flatMap((severity) => {
      const rest = this.leftOut.get(severity);
      if (!rest) return this.kept[severity];
      const noun = severity === "info" ? "note" : severity;
      const message = `And ${counted(rest.count, `more ${noun}`)}, not listed.`;
      return [...this.kept[severity], { severity, file: rest.file, message }];
    });
  }

  private add(severity: Severity, file: string, text: string, line: number | undefined): void {
    if (this.kept[severity].length < MOST_PER_SEVERITY) {
      const message = shortened(`${text}.`, LONGEST_MESSAGE);
      this.kept[severity].push({ severity, file, ...(line !== undefined && { line }), message });
      return;
    }
    const rest = this.leftOut.get(severity) ?? { file, count: 0 };
    rest.count++;
    this.leftOut.set(severity, rest);
  }
}
