/** An import of an exported cluster, which becomes the whole of this one. */
import { taskCounts } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import type { UploadedFile } from "@/lib/formats/csv/import";
import { readExport } from "@/lib/formats/export/read";
import { parseJson } from "@/lib/formats/json";
import { Report } from "@/lib/formats/report";
import { readText } from "@/lib/formats/text";
import { counted, listed } from "@/lib/model/format";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { hashOf } from "./digest";
import { refuseImport } from "./import-refusal";
import type { Understood } from "./imports";
import { requireMemory } from "./memory";
import { decideReplacement, soundState } from "./replacement";

/** A workload or a reservation names a role, so these two tables tell. */
function isEmpty({ nodes, roles }: ClusterState): boolean {
  return nodes.size + roles.size === 0;
}

function contentsOf(state: ClusterState): string {
  const { running, pending } = taskCounts(state);
  return listed([
    counted(state.nodes.size, "node"),
    counted(Math.max(0, state.roles.size - 1), "role"),
    counted(state.reservations.size, "reservation"),
    counted(state.workloads.size, "workload"),
    counted(running + pending, "task"),
  ]);
}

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

/** `ignored` names the options given that only other imports have a use for. */
export function* understandExport(
  base: ClusterState,
  file: UploadedFile,
  { replace, ignored }: { replace: boolean; ignored: readonly string[] },
): Steps<Understood> {
  const report = new Report();
  const imported = yield* stateIn(file, base, report);
  const note = report.about(file.name);
  if (!isEmpty(base)) {
    const holds = `The cluster "${base.cluster.id}" holds ${contentsOf(base)}`;
    if (!replace) {
      const message = `${holds}. Import the file under a new id, or give the option replace=true.`;
      throw new Refusal("already-exists", message);
    }
    note.warning(`${holds}, all of which this replaces`);
  }
  if (ignored.length > 0) note.warning(`An export takes no option ${listed(ignored)}`);
  note.info(`An export of "${imported.cluster.name}", with ${contentsOf(imported)}`);
  return {
    intent: [yield* hashOf([file.bytes])],
    inputs: [],
    describe: () => ({ diagnostics: report.diagnostics(), files: [] }),
    decide: (now) => decideReplacement(base, imported, now),
  };
}
