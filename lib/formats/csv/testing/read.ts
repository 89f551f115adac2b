import type { CommandInput } from "@/lib/model/commands";
import type { CsvKind, Diagnostic } from "@/lib/model/imports";
import type { ClusterRecords } from "@/lib/model/records";
import { runToEnd } from "@/lib/model/steps";
import { type CsvImport, type CsvOptions, readCsvImport } from "../import";

type Texts = Partial<Record<CsvKind | "file", string | Uint8Array | string[]>>;

interface Outcome extends CsvImport {
  inputs: CommandInput[];
  /** Each as "line: message". */
  errors: string[];
  warnings: string[];
  notes: string[];
}

/** Imports texts by the field that they would be uploaded in. */
export function read(texts: Texts, options: CsvOptions = {}, existing?: ClusterRecords): Outcome {
  const files = Object.entries(texts).flatMap(([field, contents]) =>
    (Array.isArray(contents) ? contents : [contents]).map((content, at) => ({
      name: `${field}${at || ""}.csv`,
      kind: field === "file" ? undefined : (field as CsvKind),
      bytes: typeof content === "string" ? new TextEncoder().encode(content) : content,
    })),
  );
  const result = runToEnd(readCsvImport(files, options, existing));
  const said = (wanted: Diagnostic["severity"]): string[] =>
    result.diagnostics
      .filter(({ severity }) => severity === wanted)
      .map(({ line, message }) => `${line ?? "-"}: ${message}`);
  return {
    ...result,
    inputs: result.commands.map(({ input }) => input),
    errors: said("error"),
    warnings: said("warning"),
    notes: said("info"),
  };
}
