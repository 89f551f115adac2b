/** An import of CSV files, and Service Fabric's or Marathon's, which become commands. */
import { decide } from "@/lib/engine/decide";
import { recordsOf } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import { type CsvOptions, readCsvImport, type SourcedCommand } from "@/lib/formats/csv/import";
import { type MarathonOptions, readMarathon } from "@/lib/formats/marathon/import";
import { quoted } from "@/lib/formats/report";
import type { Gathered } from "@/lib/formats/service-fabric/gather";
import { type FabricOptions, readFabricImport } from "@/lib/formats/service-fabric/import";
import { listed } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { unmetConstraints } from "./import-constraints";
import type { Documents } from "./import-documents";
import { hasErrors, refuseImport, worstFirst } from "./import-refusal";
import type { Understood } from "./imports";

const APPLICATION_OPTIONS = ["application", "parameterFile", "parameters"] as const;

/** Each reader compares its files with the cluster, and knows nothing of the other's. */
function clashes(
  tables: readonly SourcedCommand[],
  others: readonly SourcedCommand[],
): Diagnostic[] {
  const keyOf = ({ command }: SourcedCommand): string | undefined =>
    "name" in command ? `${command.type} ${command.name}` : undefined;
  const files = new Map(others.map((one) => [keyOf(one), one.file]));
  const clash = files.size > 0 && tables.find((one) => keyOf(one) && files.has(keyOf(one)));
  if (!clash || !("name" in clash.command)) return [];
  const message = `${quoted(clash.command.name)} is also in ${files.get(keyOf(clash))}. Import one after the other.`;
  return [{ severity: "error", file: clash.file, line: clash.line, message }];
}

export function* understandCommands(
  state: ClusterState,
  { manifests, rest: tables, diagnostics: gathered }: Gathered,
  { report, marathon: [firstApp, ...otherApps] }: Documents,
  options: CsvOptions & FabricOptions & MarathonOptions,
): Steps<Understood> {
  if (options.removeMissing && (manifests.length > 0 || firstApp) && tables.length > 0) {
    const message = "With this, import CSV files and a platform's files one after the other.";
    throw new Refusal("invalid", message, { field: "removeMissing" });
  }
  const records = recordsOf(state);
  const csv = tables.length > 0 ? yield* readCsvImport(tables, options, records) : undefined;
  const fabric =
    manifests.length > 0 ? yield* readFabricImport(manifests, options, records) : undefined;
  const marathon =
    firstApp && (yield* readMarathon([firstApp, ...otherApps], options, records.workloads));
  const ofPlatform = [...(fabric?.commands ?? []), ...(marathon?.commands ?? [])];
  const diagnostics = [
    ...report.diagnostics(),
    ...(fabric?.diagnostics ?? []),
    ...(csv?.diagnostics ?? []),
    ...clashes(csv?.commands ?? [], ofPlatform),
    ...gathered,
  ];
  const extra = fabric && { serviceFabric: fabric.reading };
  if (hasErrors(diagnostics)) throw refuseImport("invalid", worstFirst(diagnostics), extra);
  const unused = APPLICATION_OPTIONS.filter(
    (name) => options[name] && !fabric?.reading.application,
  );
  const file = [...manifests, ...tables][0]?.name ?? firstApp?.file ?? "";
  if (options.scheduler && !marathon) {
    const message = "Only Marathon's files take the option scheduler.";
    diagnostics.push({ severity: "warning", file, message });
  }
  if (unused.length > 0) {
    const message = `Only a Service Fabric application takes the option ${listed(unused)}.`;
    diagnostics.push({ severity: "warning", file, message });
  }

  const sourced = [...(csv?.commands ?? []), ...ofPlatform];
  const commands = sourced.map(({ command }) => command);
  return {
    intent: commands,
    inputs: sourced.map(({ input }) => input),
    describe: (after) => ({
      diagnostics: worstFirst([
        ...diagnostics,
        ...unmetConstraints(fabric?.constraints ?? [], after),
      ]),
      files: csv?.readings ?? [],
      ...extra,
      marathon: marathon?.reading,
    }),
    *decide(now) {
      try {
        return yield* decide(state, commands, now);
      } catch (error) {
        // The caller never saw the commands, so a refused one is given by its line.
        const source = isRefusal(error) && sourced[error.place.command ?? -1];
        if (!source) throw error;
        const { file, line } = source;
        const { parameterFiles = [], parameters = [] } = fabric?.reading ?? {};
        throw refuseImport(
          error.code,
          [{ severity: "error", file, line, message: error.message }],
          fabric && { serviceFabric: { parameterFiles, parameters } },
        );
      }
    },
  };
}
