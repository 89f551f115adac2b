/** An import of an exported cluster, which becomes the whole of this one. */
import type { ClusterState } from "@/lib/engine/state";
import type { UploadedFile } from "@/lib/formats/csv/import";
import { readExport } from "@/lib/formats/export/read";
import { parseJson } from "@/lib/formats/json";
import { Report } from "@/lib/formats/report";
import { readText } from "@/lib/formats/text";
import { listed } from "@/lib/model/format";
import { isRefusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { refuseImport } from "./import-refusal";
import type { Replacing, Understood } from "./imports";
import { requireMemory } from "./memory";
import { contentsOf, decideReplacement, replacementWarning, soundState } from "./replacement";

function* stateIn(file: UploadedFile, base: ClusterState, report: Report): Steps<ClusterState> {
  const text = readText(file.bytes, report.about(file.name));
  if (text === undefined) throw refuseImport("invalid", report.diagnostics());
  try {
    return yield* soundState(base, yield* readExport(yield* parseJson(text, requireMemory)));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const message = [error.place.field, error.message.replace(/\.$/, "")].filter(Boolean);
    report.about(file.name).error(message.join(": "));
    throw refuseImport(error.code, report.diagnostics());
  }
}

export function* understandExport(
  base: ClusterState,
  file: UploadedFile,
  { replace, ignored, fingerprint }: Replacing,
): Steps<Understood> {
  const report = new Report();
  const imported = yield* stateIn(file, base, report);
  const note = report.about(file.name);
  const warning = replacementWarning(base, replace);
  if (warning) note.warning(warning);
  if (ignored.length > 0) note.warning(`An export takes no option ${listed(ignored)}`);
  note.info(`An export of "${imported.cluster.name}", with ${contentsOf(imported)}`);
  return {
    intent: [fingerprint],
    inputs: [],
    replaces: true,
    describe: () => ({ diagnostics: report.diagnostics(), files: [] }),
    decide: (now) => decideReplacement(base, imported, now),
  };
}
