import type { AuditEntry } from "@/lib/model/audit";
import { decodeCursor, encodeCursor, type Page, strangeCursor } from "../select";

/** The revision below which the page starts. */
export function auditStart(cursor: string | undefined): number | undefined {
  const key = decodeCursor(cursor);
  if (!key) return undefined;
  const [revision] = key;
  if (typeof revision === "number" && Number.isInteger(revision) && revision > 0) return revision;
  throw strangeCursor();
}

/** `entries` holds one more than `limit` if there is another page. */
export function auditPage(entries: readonly AuditEntry[], limit: number): Page<object> {
  const last = entries.length > limit ? entries[limit - 1] : undefined;
  return {
    items: entries
      .slice(0, limit)
      .map(({ at, detail, ...entry }) => ({ ...entry, at: new Date(at).toISOString(), ...detail })),
    next: last ? encodeCursor([last.revision]) : null,
  };
}
