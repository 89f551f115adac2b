/** Sorts an import's files by their content, and opens its archives. */
import { type FileKind, headOf, isFabric, kindOf, rootOf } from "@/lib/model/file-kinds";
import { counted, formatNumber } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import type { UploadedFile } from "../csv/types";
import { type FileReport, Report, shortened, someOf } from "../report";
import { type ArchiveBudget, unpack } from "./archive";
import { Unreadable } from "./element";

export interface Gathered {
  /** Service Fabric's files, each under a name of its own. */
  readonly manifests: readonly UploadedFile[];
  /** JSON of another platform's. */
  readonly documents: readonly UploadedFile[];
  readonly kubernetes: readonly UploadedFile[];
  /** For the other readers. */
  readonly rest: readonly UploadedFile[];
  readonly diagnostics: readonly Diagnostic[];
}

const WORKBOOK =
  'If it is a workbook (.xlsx, .ods), save each sheet as "CSV UTF-8" and upload those';

function whyForeign(file: UploadedFile, kind: FileKind): string | undefined {
  if (kind === "archive") return `This zip archive holds no Service Fabric manifest. ${WORKBOOK}`;
  if (kind === "other-json") return "This is JSON, but none of Service Fabric's";
  const root = kind === "other-xml" ? shortened(rootOf(headOf(file.bytes))?.name ?? "") : "";
  // The reader of CSV knows what to say of a web page.
  if (root === "" || /^(html|table)$/i.test(root)) return undefined;
  return `This is XML, but its root is <${root}>, and not Service Fabric's <ApplicationManifest>, <ServiceManifest>, <Application> or <ClusterManifest>`;
}

function noteSkipped(paths: readonly string[], report: FileReport): void {
  if (paths.length === 0) return;
  const count = counted(
    paths.length,
    "file that is not a manifest",
    "files that are not manifests",
  );
  report.info(`Skipped ${count}: ${someOf(paths)}`);
}

/** Service manifests that come loose all have one name. */
function namedApart(files: readonly UploadedFile[]): UploadedFile[] {
  const counts = new Map<string, number>();
  return files.map((file) => {
    const count = (counts.get(file.name) ?? 0) + 1;
    counts.set(file.name, count);
    return count === 1 ? file : { ...file, name: `${file.name} (${count})` };
  });
}

export async function gatherFiles(files: readonly UploadedFile[]): Promise<Gathered> {
  const report = new Report();
  const budget: ArchiveBudget = { entries: LIMITS.archiveEntries, bytes: LIMITS.unpackedBytes };
  let manifests: readonly UploadedFile[] = [];
  const others: [UploadedFile, FileKind][] = [];
  for (const file of files) {
    const kind = file.kind ? "text" : kindOf(file.name, file.bytes);
    try {
      const inside = kind === "archive" ? await unpack(file, budget) : undefined;
      const found = isFabric(kind) ? [file] : (inside?.manifests ?? []);
      if (found.length === 0) others.push([file, kind]);
      else noteSkipped(inside?.skipped ?? [], report.about(file.name));
      manifests = manifests.concat(found);
      if (manifests.length <= LIMITS.manifestsPerImport) continue;
      const most = formatNumber(LIMITS.manifestsPerImport);
      throw new Unreadable(`This is past the limit of ${most} manifests in an import`);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      report.about(file.name).error(error.message);
      return {
        manifests: [],
        documents: [],
        kubernetes: [],
        rest: [],
        diagnostics: report.diagnostics(),
      };
    }
  }

  const rest: UploadedFile[] = [];
  const documents: UploadedFile[] = [];
  const kubernetes: UploadedFile[] = [];
  const skipped: string[] = [];
  for (const [file, kind] of others) {
    const reason = whyForeign(file, kind);
    const isTable = file.kind !== undefined || /\.[ct]sv$/i.test(file.name);
    const isSpare = manifests.length > 0 && !isTable;
    if (isSpare && file.name.includes("/")) skipped.push(file.name);
    else if (isSpare && kind !== "text") {
      report.about(file.name).warning(`${reason ?? "This is not a manifest"}. It is left out`);
    } else if (kind === "other-json") documents.push(file);
    else if (kind === "kubernetes") kubernetes.push(file);
    else if (reason) report.about(file.name).error(reason);
    else rest.push(file);
  }
  noteSkipped(skipped, report.about(skipped[0]?.split("/").find(Boolean) ?? ""));
  return {
    manifests: namedApart(manifests),
    documents,
    kubernetes,
    rest,
    diagnostics: report.diagnostics(),
  };
}
