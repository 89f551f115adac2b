import { newCluster } from "@/lib/engine/decide";
import { recordsOf } from "@/lib/engine/records";
import { isFabric } from "@/lib/model/file-kinds";
import { runToEnd } from "@/lib/model/steps";
import { gatherFiles } from "../../gather";
import { type FabricOptions, readFabricImport } from "../import";
import type { Files } from "./files";

const EMPTY = recordsOf(newCluster({ id: "c", name: "c", incarnation: "", createdAt: 0 }));

export const uploadsOf = (files: Files) =>
  Object.entries(files).map(([name, content]) => ({ name, bytes: Buffer.from(content) }));

/** Reads the files against an empty cluster. Diagnostics are given as "file:line: message". */
export async function read(files: Files, options: FabricOptions = {}) {
  const gathered = await gatherFiles(uploadsOf(files));
  const manifests = gathered.files.filter(({ format }) => isFabric(format));
  const result = runToEnd(readFabricImport(manifests, options, EMPTY));
  const said = (wanted: string) =>
    [...gathered.diagnostics, ...result.diagnostics]
      .filter(({ severity }) => severity === wanted)
      .map(({ file, line, message }) => `${file}${line ? `:${line}` : ""}: ${message}`);
  const inputs = result.commands.map(({ input }) => input);
  return {
    ...result,
    inputs,
    workloads: inputs.filter((input) => input.type === "putWorkload"),
    settings: inputs.find((input) => input.type === "updateSettings")?.settings,
    errors: said("error"),
    warnings: said("warning"),
    notes: said("info"),
  };
}
