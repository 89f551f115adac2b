/** Writes history: each minute a sample of every cluster, with the edits and waits since the last. */
import { sampleOf } from "@/lib/engine/sample";
import type { ClusterState } from "@/lib/engine/state";
import { shortened } from "@/lib/formats/report";
import type { AuditEntry } from "@/lib/model/audit";
import { bucketOf, Buckets, joinTallies, SHARDS, type Tally, TIERS } from "@/lib/model/history";
import { lineageOf, ROOT_ROLE } from "@/lib/model/role-path";
import { MINUTE } from "@/lib/model/spans";
import { pace } from "@/lib/model/steps";
import type { Store } from "@/lib/store/store";
import { breathing } from "./breathe";
import { log } from "./log";
import type { Service } from "./service";

const ENTRIES_AT_ONCE = 100;

/** The roles that an entry bears on, each with its ancestors. */
function rolesEditedBy({ detail }: AuditEntry): Set<string> {
  const named = detail.edits.flatMap(({ kind, key, before, after }) =>
    kind === "role"
      ? [key]
      : [before, after].flatMap((record) =>
          record && "role" in record ? [String(record.role)] : [],
        ),
  );
  return new Set([ROOT_ROLE, ...named.flatMap((role) => lineageOf(role))]);
}

async function addEntries(
  store: Store,
  cluster: string,
  after: number,
  until: number,
  tallies: Map<string, Tally>,
): Promise<void> {
  const add = (role: string, part: Omit<Tally, "use">): void =>
    void tallies.set(role, joinTallies(tallies.get(role), { use: {}, ...part }));
  for (let last = after; last < until; last += ENTRIES_AT_ONCE) {
    const limit = Math.min(ENTRIES_AT_ONCE, until - last);
    for (const entry of (
      await store.audit(cluster, { before: last + limit + 1, limit })
    ).reverse()) {
      if (entry.revision <= last) continue;
      for (const role of rolesEditedBy(entry))
        add(role, { edits: 1, lastEdit: shortened(entry.summary) });
      for (const [role, waits] of entry.waits ?? [])
        for (const path of lineageOf(role)) add(path, { waits });
    }
  }
}

/** False if this minute has its sample already, as when another server was first. */
export async function sampleCluster(
  store: Store,
  state: ClusterState,
  now: number,
): Promise<boolean> {
  const { id, revision } = state.cluster;
  const minute = Math.floor(now / MINUTE);
  const since = await store.historyMark(id);
  if (since && since.minute >= minute) return false;

  const tallies = await breathing(sampleOf(state, 1));
  await addEntries(store, id, since?.revision ?? 0, revision, tallies);
  const open = [];
  for (const { span } of TIERS) {
    const from = bucketOf(minute, span);
    open.push(...(await store.history(id, { span, shards: SHARDS, from, to: from + 1 })));
  }
  const buckets = new Buckets(open);
  await breathing(pace(tallies, ([role, tally]) => buckets.add(minute, role, tally, now)));
  const mark = { minute, revision: Math.max(revision, since?.revision ?? 0) };
  return store.addHistory(state.cluster, { since, mark, rows: buckets.rows() });
}

/** A minute that cannot be sampled is a gap. */
export function keepSampling(service: Service, wasFailing: boolean = false): void {
  const sampleAll = async (): Promise<void> => {
    let isFailing = false;
    try {
      const now = service.now();
      for (const state of await service.all()) await sampleCluster(service.store, state, now);
    } catch (error) {
      if (!wasFailing) log.warn({ err: error }, "cannot write history");
      isFailing = true;
    }
    keepSampling(service, isFailing);
  };
  // A little past the minute, since a timer may fire early.
  setTimeout(() => void sampleAll(), MINUTE + 100 - (service.now() % MINUTE)).unref();
}
