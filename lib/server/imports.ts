/** Writes that come as files. */
import { z } from "zod";
import { requireAtMost } from "@/lib/engine/commands/edit";
import type { ClusterState } from "@/lib/engine/state";
import type { UploadedFile } from "@/lib/formats/csv/import";
import { isMeantAsExport } from "@/lib/formats/export/read";
import { type Gathered, gatherFiles } from "@/lib/formats/service-fabric/gather";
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
import { understandCommands } from "./import-commands";
import { sortDocuments } from "./import-documents";
import { understandExport } from "./import-export";
import { understandKubernetes } from "./import-kubernetes";
import { hasErrors, refuseImport } from "./import-refusal";
import { understandSnapshot } from "./import-snapshot";
import type { Service } from "./service";
import type { Batch } from "./write-path";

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

/** What a reader makes of the files. */
export interface Understood extends Pick<
  Batch<unknown>,
  "intent" | "inputs" | "decide" | "replaces" | "isRoutine"
> {
  readonly describe: (
    after: ClusterState,
  ) => Pick<ImportOutcome, "diagnostics" | "files" | "serviceFabric" | "snapshot" | "marathon">;
}

type ReadingOptions = Omit<z.output<typeof importOptionsSchema>, "reason" | "digest">;

/** For files that become the whole of a cluster. */
export interface Replacing {
  readonly replace: boolean;
  /** The options given that only other imports have a use for. */
  readonly ignored: readonly string[];
  /** The hash of the files. */
  readonly fingerprint: string;
}

function* understand(
  state: ClusterState,
  files: readonly UploadedFile[],
  gathered: Gathered,
  { replace = false, ...options }: ReadingOptions,
  now: number,
): Steps<Understood> {
  const exported = files.find(isMeantAsExport);
  const documents = yield* sortDocuments(exported ? [] : gathered.documents);
  const [snapshot] = documents.mesos;
  const { kubernetes: dumps } = gathered;
  const ofKubernetes = documents.mirrors[0]?.file ?? dumps[0]?.name;
  if (!exported && !snapshot && ofKubernetes === undefined) {
    if (options.nestUnder)
      throw new Refusal("invalid", "This is for the files of a Kubernetes cluster.", {
        field: "nestUnder",
      });
    if (!replace) return yield* understandCommands(state, gathered, documents, options);
    const message =
      "This is for an exported cluster or a snapshot. With other files, use removeMissing.";
    throw new Refusal("invalid", message, { field: "replace" });
  }
  if (files.length > (exported ? 1 : documents.mesos.length || dumps.length || 1)) {
    const message = exported
      ? "This is an exported cluster, which must be the only file."
      : `${snapshot ? "A master's" : "Kubernetes's"} files make an observed cluster, to which nothing can be added. Import the others into a managed copy of it.`;
    const file = exported?.name ?? snapshot?.file ?? ofKubernetes ?? "";
    throw refuseImport("invalid", [{ severity: "error", file, message }]);
  }
  const replacing = {
    replace,
    ignored: Object.entries(options).flatMap(([name, value]) => (value ? [name] : [])),
    fingerprint: yield* hashOf(files.map(({ bytes }) => bytes)),
  };
  if (!exported && !snapshot)
    return yield* understandKubernetes(
      state,
      { dumps, nestUnder: options.nestUnder, now },
      documents,
      replacing,
    );
  return yield* exported
    ? understandExport(state, exported, replacing)
    : understandSnapshot(state, documents, replacing);
}

function* prepareImport(
  state: ClusterState,
  files: readonly UploadedFile[],
  gathered: Gathered,
  options: ReadingOptions,
  now: number,
): Steps<Batch<ImportOutcome>> {
  const { describe, ...batch } = yield* understand(state, files, gathered, options, now);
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
