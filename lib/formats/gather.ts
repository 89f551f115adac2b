/** Sorts an import's files by their content, and opens its archives. */
import { headOf, isFabric, kindOf, rootOf } from "@/lib/model/file-kinds";
import { counted, formatNumber } from "@/lib/model/format";
import type { Diagnostic } from "@/lib/model/imports";
import { LIMITS } from "@/lib/model/limits";
import { type FileReport, Report, shortened, someOf } from "./report";
import { type ArchiveBudget, unpack } from "./service-fabric/archive";
import { Unreadable } from "./service-fabric/element";
import type { SortedFile, UploadedFile } from "./upload";

export interface Gathered {
  /** Service Fabric's come first, each under a name of its own. */
  readonly files: readonly SortedFile[];
  readonly diagnostics: readonly Diagnostic[];
}

const WORKBOOK =
  'If it is a workbook (.xlsx, .ods), save each sheet as "CSV UTF-8" and upload those';

function whyForeign({ format, bytes }: SortedFile): string | undefined {
  if (format === "archive") return `This zip archive holds no Service Fabric manifest. ${WORKBOOK}`;
  const root = format === "other-xml" ? shortened(rootOf(headOf(bytes))?.name ?? "") : "";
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
function namedApart(files: readonly SortedFile[]): SortedFile[] {
  const counts = new Map<string, number>();
  return files.map((file) => {
    const count = (counts.get(file.name) ?? 0) + 1;
    counts.set(file.name, count);
    return count === 1 ? file : { ...file, name: `${file.name} (${count})` };
  });
}

/** A project's folder holds much besides its manifests, of which only tables are meant. */
function withoutSpares(files: readonly SortedFile[], report: Report): SortedFile[] {
  const skipped: string[] = [];
  const kept = files.filter((file) => {
    const { name, kind, format } = file;
    if (kind !== undefined || format === "export" || /\.[ct]sv$/i.test(name)) return true;
    if (name.includes("/")) skipped.push(name);
    else if (format === "text") return true;
    else
      report.about(name).warning(`${whyForeign(file) ?? "This is not a manifest"}. It is left out`);
    return false;
  });
  noteSkipped(skipped, report.about(skipped[0]?.split("/").find(Boolean) ?? ""));
  return kept;
}

export async function gatherFiles(files: readonly UploadedFile[]): Promise<Gathered> {
  const report = new Report();
  const budget: ArchiveBudget = { entries: LIMITS.archiveEntries, bytes: LIMITS.unpackedBytes };
  let manifests: readonly SortedFile[] = [];
  const others: SortedFile[] = [];
  for (const upload of files) {
    const format = upload.kind ? "text" : kindOf(upload.name, upload.bytes);
    const file: SortedFile = { ...upload, format };
    try {
      const inside = format === "archive" ? await unpack(file, budget) : undefined;
      const found = isFabric(format) ? [file] : (inside?.manifests ?? []);
      if (found.length === 0) others.push(file);
      else noteSkipped(inside?.skipped ?? [], report.about(file.name));
      manifests = manifests.concat(found);
      if (manifests.length <= LIMITS.manifestsPerImport) continue;
      const most = formatNumber(LIMITS.manifestsPerImport);
      throw new Unreadable(`This is past the limit of ${most} manifests in an import`);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      report.about(file.name).error(error.message);
      return { files: [], diagnostics: report.diagnostics() };
    }
  }

  const meant = manifests.length > 0 ? withoutSpares(others, report) : others;
  for (const file of meant) {
    const reason = whyForeign(file);
    if (reason) report.about(file.name).error(reason);
  }
  return { files: [...namedApart(manifests), ...meant], diagnostics: report.diagnostics() };
}
