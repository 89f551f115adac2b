/** Writes that come as files. */
import { z } from "zod";
import { requireAtMost } from "@/lib/engine/commands/edit";
import type { ClusterState } from "@/lib/engine/state";
import { type Gathered, gatherFiles } from "@/lib/formats/gather";
import { Report } from "@/lib/formats/report";
import type { UploadedFile } from "@/lib/formats/upload";
import { NO_PARAMETER_FILE } from "@/lib/model/fabric-readings";
import { clusterIdField, textField } from "@/lib/model/fields";
import { listed } from "@/lib/model/format";
import { CSV_KINDS } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import type { WriteStage } from "@/lib/model/progress";
import { Refusal } from "@/lib/model/refusal";
import type { Steps } from "@/lib/model/steps";
import { clusterItem } from "@/lib/views/api/cluster";
import type { ImportOutcome } from "@/lib/views/api/schemas";
import { jsonText } from "@/lib/views/query";
import { breathing } from "./breathe";
import type { WriteOptions } from "./changes";
import { hashOf } from "./digest";
import { understandCluster } from "./import-cluster";
import { understandCommands } from "./import-commands";
import { csvReader } from "./import-csv";
import { exportReader } from "./import-export";
import { fabricReader } from "./import-fabric";
import { dumpReader, mirrorReader } from "./import-kubernetes";
import { marathonReader } from "./import-marathon";
import { mesosReader } from "./import-mesos";
import type { ClusterReader, CommandReader, Understood } from "./import-reader";
import { hasErrors, refuseImport } from "./import-refusal";
import { sourcesOf } from "./import-sources";
import type { Service } from "./service";
import type { Batch } from "./write-path";

/** The first that finds a file of its own has the import to itself. */
const CLUSTER_READERS: readonly ClusterReader[] = [
  exportReader,
  mirrorReader,
  mesosReader,
  dumpReader,
];

/** Otherwise these share its files, and their commands run in this order. */
const COMMAND_READERS: readonly CommandReader[] = [csvReader, fabricReader, marathonReader];

export const FILE_FIELDS = [...CSV_KINDS, "file"] as const;

export const importOptionsSchema = z
  .strictObject({
    role: textField.describe("The role of an application's services, and of rows that name none."),
    roleColumn: textField.describe("The column that holds each row's role."),
    machine: jsonText
      .pipe(z.record(z.string(), z.union([z.number(), z.string()])))
      .describe("Amounts as JSON: the size of nodes that the file gives none."),
    application: textField.describe(
      "The name of a Service Fabric application, in place of its own.",
    ),
    parameterFile: textField.describe(
      `Which of its parameter files to use, or \`${NO_PARAMETER_FILE}\` for the manifest's defaults.`,
    ),
    parameters: jsonText
      .pipe(z.record(z.string(), z.union([textField, z.number(), z.boolean()])))
      .describe("A JSON map of its parameters, which win over the parameter file."),
    scheduler: textField.describe("The Marathon that runs the apps; `marathon` by default."),
    nestUnder: textField.describe(
      "The label of Kubernetes namespaces that names the role above each.",
    ),
    removeMissing: z.stringbool().describe("Remove what the cluster has and the files do not."),
    replace: z
      .stringbool()
      .describe("Let an export or a snapshot replace a managed cluster that is not empty."),
    decimal: z.enum(["point", "comma"]).describe("Settles numbers such as 1,234."),
    dateOrder: z.enum(["dmy", "mdy"]).describe("Settles dates such as 01/02/2031."),
    reason: textField.describe("Kept in the audit trail."),
    digest: textField.describe("A dry run's digest. Refused if it no longer holds."),
  })
  .partial();

export interface ImportRequest extends WriteOptions {
  readonly files: readonly UploadedFile[];
  /** As text, the way that a form or a query gives them. */
  readonly options: Readonly<Record<string, string>>;
  readonly onStage?: (stage: WriteStage) => void;
}

export type ReadingOptions = Omit<z.output<typeof importOptionsSchema>, "reason" | "digest">;

function* understand(
  base: ClusterState,
  { files, diagnostics: notes }: Gathered,
  options: ReadingOptions,
  now: number,
): Steps<Understood> {
  const importing = { base, options, report: new Report(), now };
  const [first, ...more] = yield* sourcesOf(files, importing.report);
  if (!first || importing.report.failed)
    throw refuseImport("invalid", importing.report.diagnostics());
  const sources = [first, ...more] as const;
  const reader = CLUSTER_READERS.find(({ pick }) => pick(sources).length > 0);
  return yield* reader
    ? understandCluster(reader, sources, importing)
    : understandCommands(COMMAND_READERS, sources, notes, importing);
}

function* prepareImport(
  state: ClusterState,
  files: readonly UploadedFile[],
  gathered: Gathered,
  options: ReadingOptions,
  now: number,
): Steps<Batch<ImportOutcome>> {
  const { describe, ...batch } = yield* understand(state, gathered, options, now);
  return {
    ...batch,
    summary: `Imported ${listed(files.map(({ name }) => name))}`,
    replyWith: (outcome, after) => ({
      ...outcome,
      ...describe(after),
      cluster: { ...clusterItem(after), revision: outcome.revision },
    }),
  };
}

export async function importFiles(
  service: Service,
  cluster: string,
  request: ImportRequest,
): Promise<ImportOutcome> {
  const { files, dryRun, idempotencyKey: key, onStage, signal } = request;
  parseOrRefuse(clusterIdField, cluster);
  const { reason, digest, ...options } = parseOrRefuse(importOptionsSchema, request.options);
  if (files.length === 0) {
    throw new Refusal("invalid", `No file came in any of the fields ${FILE_FIELDS.join(", ")}.`);
  }
  requireAtMost(files.length, LIMITS.filesPerImport, "files in an import");

  const gathered = await gatherFiles(files);
  if (hasErrors(gathered.diagnostics)) throw refuseImport("invalid", gathered.diagnostics);

  const contents = files.flatMap(({ kind, bytes }) => [[kind, bytes.length], bytes]);
  const idempotency = key
    ? { key, fingerprint: await breathing(hashOf([{ reason, digest, options }, ...contents])) }
    : undefined;
  return service.write({
    cluster,
    createAs: cluster,
    dryRun,
    reason,
    digest,
    idempotency,
    onStage,
    signal,
    prepare: (state) => prepareImport(state, files, gathered, options, service.now()),
  });
}
