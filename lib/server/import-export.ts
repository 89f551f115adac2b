/** An exported cluster, which becomes the whole of this one. */
import { readDocument } from "@/lib/formats/documents";
import { readExport } from "@/lib/formats/export/read";
import { faultOf } from "@/lib/formats/report";
import { isRefusal } from "@/lib/model/refusal";
import type { ClusterReader } from "./import-reader";
import { refuseImport } from "./import-refusal";
import { requireMemory } from "./memory";
import { contentsOf, decideReplacement, soundState } from "./replacement";

export const exportReader: ClusterReader = {
  pick: (sources) => sources.filter(({ format }) => format === "export").slice(0, 1),
  alone: "This is an exported cluster, which must be the only file",
  options: [],
  *read([file], { base, report }) {
    const note = report.about(file.name);
    try {
      const document = yield* readDocument(file, report, requireMemory);
      if (!document) return undefined;
      const imported = yield* soundState(base, yield* readExport(document.value));
      note.info(`An export of "${imported.cluster.name}", with ${contentsOf(imported)}`);
      return { decide: (now) => decideReplacement(base, imported, now) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      note.error(faultOf(error));
      throw refuseImport(error.code, report.diagnostics());
    }
  },
};
