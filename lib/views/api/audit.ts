import type { AuditEntry } from "@/lib/model/audit";
import { encodeCursor, type Page } from "../select";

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
