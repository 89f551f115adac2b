/** An import's files, as its readers choose among them. */
import { type JsonDocument, readDocument } from "@/lib/formats/documents";
import type { FileReport, Report } from "@/lib/formats/report";
import type { SortedFile } from "@/lib/formats/upload";
import { listed } from "@/lib/model/format";
import type { Steps } from "@/lib/model/steps";
import type { OptionName, Source } from "./import-reader";
import type { ReadingOptions } from "./imports";
import { requireMemory } from "./memory";

/** JSON that cannot be parsed is reported, and has no document. */
export function* sourcesOf(files: readonly SortedFile[], report: Report): Steps<Source[]> {
  const sources: Source[] = [];
  for (const file of files) {
    const isJson = file.format === "other-json";
    const document = isJson ? yield* readDocument(file, report, requireMemory) : undefined;
    sources.push({ ...file, document });
  }
  return sources;
}

export function withDocument(
  sources: readonly Source[],
  isWanted: (document: JsonDocument) => unknown,
): Source[] {
  return sources.filter(({ document }) => document && isWanted(document));
}

export function documentsOf(sources: readonly Source[]): JsonDocument[] {
  return sources.flatMap(({ document }) => document ?? []);
}

/** A master with no weights replies so, as does a Marathon with no pods. */
export function isEmptyList({ value }: JsonDocument): boolean {
  return Array.isArray(value) && value.length === 0;
}

export function warnOfUnusedOptions(
  options: ReadingOptions,
  used: readonly OptionName[],
  report: FileReport,
): void {
  const unused = (Object.keys(options) as OptionName[]).filter(
    (name) => options[name] && !used.includes(name),
  );
  if (unused.length > 0) report.warning(`These files take no option ${listed(unused)}`);
}
