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

export interface Trail {
  /** The newest first. */
  readonly entries: readonly AuditEntry[];
  /** The revision below which it goes on, if it does. */
  readonly before: number | undefined;
}

export function auditPage({ entries, before }: Trail): Page<object> {
  return {
    items: entries.map(({ at, detail, waits: _waits, ...entry }) => ({
      ...entry,
      at: new Date(at).toISOString(),
      ...detail,
    })),
    next: before === undefined ? null : encodeCursor([before]),
  };
}
