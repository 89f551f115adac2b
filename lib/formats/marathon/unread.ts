/** What a definition holds that its reading left behind. */
import { listed } from "@/lib/model/format";
import { membersOf } from "../documents";
import { type FileReport, shortened } from "../report";

const NAMES_PER_NOTE = 20;

/** Marathon has these elsewhere, so whoever wrote one expects it to count. */
const OF_PLACEMENT =
  /(^|\.)(cpus|mem|disk|gpus|instances|resources|executorResources|resourceLimits|scaling|scheduling|constraints|acceptedResourceRoles)$/;

/** Paths such as `container.docker.image`. A schema drops the fields that it does not know. */
export function unreadIn(written: unknown, read: unknown, prefix: string = ""): string[] {
  if (Array.isArray(written) && Array.isArray(read)) {
    return [...new Set(written.flatMap((item, at) => unreadIn(item, read[at], prefix)))];
  }
  if (written === read) return [];
  const kept = membersOf(read);
  return Object.entries(membersOf(written)).flatMap(([field, value]) => {
    if (value === null || value === undefined) return [];
    const path = prefix + field;
    return Object.hasOwn(kept, field) ? unreadIn(value, kept[field], `${path}.`) : [path];
  });
}

export function bearsOnPlacement(path: string): boolean {
  return OF_PLACEMENT.test(path);
}

export function listUnread(paths: Iterable<string>, report: FileReport): void {
  const names = [...paths].sort().map((path) => shortened(path, 44));
  for (let at = 0; at < names.length; at += NAMES_PER_NOTE) {
    report.info(`These fields are not modelled: ${listed(names.slice(at, at + NAMES_PER_NOTE))}`);
  }
}
