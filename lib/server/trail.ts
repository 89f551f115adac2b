import type { AuditEntry } from "@/lib/model/audit";
import type { Trail } from "@/lib/views/api/audit";
import { entrySeen } from "@/lib/views/api/audit-seen";
import { behind } from "@/lib/views/seen";
import type { Service } from "./service";

/** Among a busy cluster's changes one team's may be far apart, so a page may end short and still go on. */
const MOST_READ = 2_000;
const READ_AT_ONCE = 100;

/** The entries that the caller may see, from below the revision `start`. */
export async function readTrail(
  service: Service,
  cluster: string,
  start: number | undefined,
  limit: number,
): Promise<Trail> {
  const state = await service.get(cluster);
  const entries: AuditEntry[] = [];
  // The first revision always has an entry.
  let before = Math.min(start ?? Infinity, state.cluster.revision + 1);
  for (
    let read = 0;
    before > 1 && entries.length < limit && read < MOST_READ;
    read += READ_AT_ONCE
  ) {
    const stored = await service.store.audit(cluster, {
      before,
      limit: read === 0 ? Math.min(limit, READ_AT_ONCE) : READ_AT_ONCE,
    });
    for (const entry of stored) {
      if (entries.length === limit) break;
      const seen = entrySeen(entry, behind(state).sight);
      if (seen) entries.push(seen);
      before = entry.revision;
    }
  }
  return { entries, before: before > 1 ? before : undefined };
}
