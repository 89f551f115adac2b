/** Writes that come as files. */
import { z } from "zod";
import { requireAtMost } from "@/lib/engine/commands/edit";
import { recordsOf } from "@/lib/engine/records";
import type { ClusterState } from "@/lib/engine/state";
import { type CsvOptions, readCsvImport, type UploadedFile } from "@/lib/formats/csv/import";
import { clusterIdField, textField } from "@/lib/model/fields";
import { counted, listed } from "@/lib/model/format";
import { CSV_KINDS, type Diagnostic } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import type { WriteStage } from "@/lib/model/progress";
import { Refusal, type RefusalCode } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { clusterItem } from "@/lib/views/api/cluster";
import type { ImportOutcome } from "@/lib/views/api/schemas";
import { jsonText } from "@/lib/views/query";
import { breathing } from "./breathe";
import type { WriteOptions } from "./changes";
import { hashOf } from "./digest";
import type { Service } from "./service";
import type { Batch } from "./write-path";

export const FILE_FIELDS = [...CSV_KINDS, "file"] as const;

export const importOptionsSchema = z
  .strictObject({
    role: textField.describe("The role of rows that name none."),
    roleColumn: textField.describe("The column that holds each row's role."),
    machine: jsonText
      .pipe(z.record(z.string(), z.union([z.number(), z.string()])))
      .describe("Amounts as JSON: the size of nodes that the file gives none."),
    removeMissing: z.stringbool().describe("Remove what the cluster has and the files do not."),
    decimal: z.enum(["point", "comma"]).describe("Settles numbers such as 1,234."),
    dateOrder: z.enum(["dmy", "mdy"]).describe("Settles dates such as 01/02/2031."),
    reason: textField,
    digest: textField,
  })
  .partial();

export interface ImportRequest extends WriteOptions {
  readonly files: readonly UploadedFile[];
  /** As text, the way that a form or a query gives them. */
  readonly options: Readonly<Record<string, string>>;
  readonly onStage?: (stage: WriteStage) => void;
}

function refuseImport(code: RefusalCode, diagnostics: readonly Diagnostic[]): Refusal {
  const [first, ...rest] = diagnostics.filter(({ severity }) => severity === "error");
  const place = first?.line === undefined ? first?.file : `${first.file}, line ${first.line}`;
  const more = rest.length > 0 ? ` (and ${counted(rest.length, "more error")})` : "";
  const message = `${place}: ${first?.message.replace(/\.$/, "")}${more}. Nothing was imported.`;
  return new Refusal(code, message, {}, { diagnostics });
}

function* prepareImport(
  state: ClusterState,
  files: readonly UploadedFile[],
  options: CsvOptions,
): Steps<Batch<ImportOutcome>> {
  const { commands, diagnostics, readings } = yield* readCsvImport(
    files,
    options,
    recordsOf(state),
  );
  if (diagnostics.some(({ severity }) => severity === "error")) {
    throw refuseImport("invalid", diagnostics);
  }
  return {
    commands: commands.map(({ command }) => command),
    inputs: commands.map(({ input }) => input),
    summary: `Imported ${listed(files.map(({ name }) => name))}`,
    replyWith: (outcome, after) => ({
      ...outcome,
      diagnostics,
      files: readings,
      cluster: { ...clusterItem(after), revision: outcome.revision },
    }),
    locate: (refusal) => {
      const source = commands[refusal.place.command ?? -1];
      if (!source) return refusal;
      const { file, line } = source;
      const error: Diagnostic = { severity: "error", file, line, message: refusal.message };
      return refuseImport(refusal.code, [error]);
    },
  };
}

export async function importFiles(
  service: Service,
  cluster: string,
  request: ImportRequest,
): Promise<ImportOutcome> {
  const { files, dryRun, idempotencyKey: key, onStage } = request;
  parseOrRefuse(clusterIdField, cluster);
  const { reason, digest, ...options } = parseOrRefuse(importOptionsSchema, request.options);
  if (files.length === 0) {
    throw new Refusal("invalid", `No file came in any of the fields ${FILE_FIELDS.join(", ")}.`);
  }
  requireAtMost(files.length, LIMITS.filesPerImport, "files in an import");

  const contents = files.flatMap(({ kind, bytes }) => [[kind, bytes.length], bytes]);
  const idempotency = key
    ? { key, fingerprint: await breathing(hashOf([{ reason, digest, options }, ...contents])) }
    : undefined;
  return service.writes.write({
    cluster,
    createAs: cluster,
    dryRun,
    reason,
    digest,
    idempotency,
    onStage,
    prepare: (state) => prepareImport(state, files, options),
  });
}
