/** Parses an import's JSON, and tells whose each file is. */
import type { UploadedFile } from "@/lib/formats/csv/types";
import { type JsonDocument, readDocument } from "@/lib/formats/documents";
import { isMirrorFile } from "@/lib/formats/kubernetes/mirror-file";
import { isMarathon } from "@/lib/formats/marathon/services";
import { readWeights } from "@/lib/formats/mesos/policies";
import type { Reported } from "@/lib/formats/mesos/reported";
import { mesosReaderOf } from "@/lib/formats/mesos/snapshot";
import { Report } from "@/lib/formats/report";
import type { Steps } from "@/lib/model/steps";
import { refuseImport } from "./import-refusal";
import { requireMemory } from "./memory";

export interface Documents {
  /** What their readers go on reporting to. */
  readonly report: Report;
  readonly mesos: readonly Reported[];
  readonly marathon: readonly JsonDocument[];
  readonly mirrors: readonly JsonDocument[];
}

const UNKNOWN =
  "This is JSON, but not an exported cluster, a reply of a Mesos master's, a Marathon app, group or pod, kubectl's output, or one of Service Fabric's files";

export function* sortDocuments(files: readonly UploadedFile[]): Steps<Documents> {
  const report = new Report();
  const mesos: Reported[] = [];
  const marathon: JsonDocument[] = [];
  const mirrors: JsonDocument[] = [];
  const emptyLists: JsonDocument[] = [];
  for (const file of files) {
    const document = yield* readDocument(file, report, requireMemory);
    if (!document) continue;
    const read = mesosReaderOf(document);
    if (Array.isArray(document.value) && document.value.length === 0) emptyLists.push(document);
    else if (isMirrorFile(document)) mirrors.push(document);
    else if (read) mesos.push(yield* read());
    else if (isMarathon(document)) marathon.push(document);
    else document.report.error(UNKNOWN);
  }
  // A master with no weights replies so, as does a Marathon with no pods.
  for (const document of emptyLists) {
    if (mesos.length > 0) mesos.push(yield* readWeights(document));
    else marathon.push(document);
  }
  if (report.failed) throw refuseImport("invalid", report.diagnostics());
  return { report, mesos, marathon, mirrors };
}
