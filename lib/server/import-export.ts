/** An exported cluster, which becomes the whole of this one. */
import { readExport } from "@/lib/formats/export/read";
import { parseJson } from "@/lib/formats/json";
import { faultOf } from "@/lib/formats/report";
import { readText } from "@/lib/formats/text";
import { isRefusal } from "@/lib/model/refusal";
import type { ClusterReader } from "./import-reader";
import { refuseImport } from "./import-refusal";
import { requireMemory } from "./memory";
import { contentsOf, decideReplacement, soundState } from "./replacement";

export const exportReader: ClusterReader = {
  pick: (sources) => sources.filter(({ format }) => format === "export").slice(0, 1),
  alone: "This is an exported cluster, which must be the only file",
  options: [],
  *read([{ name, bytes }], { base, report }) {
    const note = report.about(name);
    const text = readText(bytes, note);
    if (text === undefined) return undefined;
    try {
      const records = yield* readExport(yield* parseJson(text, requireMemory));
      const imported = yield* soundState(base, records);
      note.info(`An export of "${imported.cluster.name}", with ${contentsOf(imported)}`);
      return { decide: (now) => decideReplacement(base, imported, now) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      note.error(faultOf(error));
      throw refuseImport(error.code, report.diagnostics());
    }
  },
};
