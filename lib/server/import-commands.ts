/** An import of files that become commands, and so add to a cluster. */
import { decide } from "@/lib/engine/decide";
import { recordsOf } from "@/lib/engine/records";
import type { SourcedCommand } from "@/lib/formats/commands";
import { quoted, type Report } from "@/lib/formats/report";
import type { Diagnostic } from "@/lib/model/imports";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import type {
  CommandReader,
  CommandReading,
  Importing,
  Source,
  Sources,
  Understood,
} from "./import-reader";
import { hasErrors, refuseImport, worstFirst } from "./import-refusal";
import { warnOfUnusedOptions } from "./import-sources";

const UNKNOWN =
  "This is JSON, but not an exported cluster, a reply of a Mesos master's, a Marathon app, group or pod, kubectl's output, or one of Service Fabric's files";

/** Each reader that has files, with them. */
function shareOut(
  readers: readonly CommandReader[],
  sources: readonly Source[],
  report: Report,
): (readonly [CommandReader, Sources])[] {
  const left = new Set(sources);
  const shares = readers.flatMap((reader) => {
    const [first, ...more] = reader.pick([...left]);
    if (!first) return [];
    const own: Sources = [first, ...more];
    for (const source of own) left.delete(source);
    return [[reader, own] as const];
  });
  for (const { name } of left) report.about(name).error(UNKNOWN);
  return shares;
}

/** Each reader compares its files with the cluster, and knows nothing of another's. */
function reportClash(readings: readonly CommandReading[], report: Report): void {
  if (readings.length < 2) return;
  const puts = new Map<string, SourcedCommand>();
  for (const put of readings.flatMap(({ commands }) => commands)) {
    const { command } = put;
    if (!("name" in command)) continue;
    const key = `${command.type} ${command.name}`;
    const earlier = puts.get(key);
    if (earlier) {
      const message = `${quoted(command.name)} is also in ${put.file}. Import one after the other`;
      return report.about(earlier.file).error(message, earlier.line);
    }
    puts.set(key, put);
  }
}

function merged<Part extends object>(parts: readonly Part[]): Part {
  return Object.assign({}, ...parts);
}

/** `notes` are of the files that were left out on the way. */
export function* understandCommands(
  readers: readonly CommandReader[],
  sources: Sources,
  notes: readonly Diagnostic[],
  { base, options, report }: Importing,
): Steps<Understood> {
  const shares = shareOut(readers, sources, report);
  if (report.failed) throw refuseImport("invalid", report.diagnostics());
  if (options.replace) {
    const message =
      "This is for an exported cluster or a snapshot. With other files, use removeMissing.";
    throw new Refusal("invalid", message, { field: "replace" });
  }
  if (options.removeMissing && shares.length > 1) {
    const message = "With this, import CSV files and a platform's files one after the other.";
    throw new Refusal("invalid", message, { field: "removeMissing" });
  }

  const existing = recordsOf(base);
  const readings: CommandReading[] = [];
  for (const [reader, own] of shares) readings.push(yield* reader.read(own, options, existing));
  const diagnostics = (...more: Diagnostic[]): Diagnostic[] =>
    worstFirst([
      ...report.diagnostics(),
      ...readings.flatMap((reading) => reading.diagnostics ?? []),
      ...notes,
      ...more,
    ]);
  const ifRefused = merged(readings.map((reading) => reading.ifRefused ?? {}));
  reportClash(readings, report);
  if (hasErrors(diagnostics())) throw refuseImport("invalid", diagnostics(), ifRefused);
  const used = readings.flatMap((reading) => reading.options);
  warnOfUnusedOptions(options, used, report.about(sources[0].name));

  const sourced = readings.flatMap((reading) => reading.commands);
  const commands = sourced.map(({ command }) => command);
  return {
    intent: commands,
    inputs: sourced.map(({ input }) => input),
    describe: (after) => ({
      files: [],
      ...merged(readings.map(({ reply }) => reply)),
      diagnostics: diagnostics(...readings.flatMap(({ review }) => review?.(after) ?? [])),
    }),
    *decide(now) {
      try {
        return yield* decide(base, commands, now);
      } catch (error) {
        // The caller never saw the commands, so a refused one is given by its line.
        const source = isRefusal(error) && sourced[error.place.command ?? -1];
        if (!source) throw error;
        const { file, line } = source;
        const fault = { severity: "error", file, line, message: error.message } as const;
        throw refuseImport(error.code, [fault], ifRefused);
      }
    },
  };
}
