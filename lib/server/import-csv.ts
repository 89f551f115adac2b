/** An import of CSV files, which become commands. */
import { decide } from "@/lib/engine/decide";
import { recordsOf } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import { type CsvOptions, readCsvImport, type UploadedFile } from "@/lib/formats/csv/import";
import { isRefusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { hasErrors, refuseImport } from "./import-refusal";
import type { Understood } from "./imports";

export function* understandCsv(
  state: ClusterState,
  files: readonly UploadedFile[],
  options: CsvOptions,
): Steps<Understood> {
  const read = yield* readCsvImport(files, options, recordsOf(state));
  if (hasErrors(read.diagnostics)) throw refuseImport("invalid", read.diagnostics);
  const commands = read.commands.map(({ command }) => command);
  return {
    intent: commands,
    inputs: read.commands.map(({ input }) => input),
    diagnostics: read.diagnostics,
    readings: read.readings,
    *decide(now) {
      try {
        return yield* decide(state, commands, now);
      } catch (error) {
        // The caller never saw the commands, so a refused one is given by its row.
        const source = isRefusal(error) && read.commands[error.place.command ?? -1];
        if (!source) throw error;
        const { file, line } = source;
        throw refuseImport(error.code, [{ severity: "error", file, line, message: error.message }]);
      }
    },
  };
}
