/**
 * A cluster over time. Each sample is added to one bucket of each span, and a span's buckets are
 * dropped once they are old, so that what is kept thins out and still has its sums and peaks.
 */
import { ROOT_ROLE } from "./role-path";
import { DAY, HOUR, MINUTE } from "./spans";
import { joinWaits, type Waits } from "./waits";

/** From the finest. A span is in minutes. */
export const TIERS = [
  { span: 1, keptFor: 3 * HOUR },
  { span: 10, keptFor: 2 * DAY },
  { span: 60, keptFor: 8 * DAY },
  { span: 1_440, keptFor: 732 * DAY },
] as const;

/** One resource, in cores and MiB. A list, since its names would be most of what is stored. */
export type Usage = readonly [
  requestedMinutes: number,
  peak: number,
  idleGuaranteeMinutes: number,
  /** These two are as last seen. The cluster's limit is its capacity. */
  guarantee: number,
  limit: number | null,
];

/** One role's subtree in one bucket. The root role stands for the cluster. */
export interface Tally {
  readonly use: Readonly<Record<string, Usage>>;
  /** Only the root has it: how much of the bucket was sampled. */
  readonly minutes?: number;
  readonly minutesAtLimit?: number;
  readonly peakPending?: number;
  readonly waits?: Waits;
  readonly edits?: number;
  readonly lastEdit?: string;
  readonly simulated?: true;
}

/** Some roles' tallies, in one bucket. */
export interface HistoryRow {
  readonly span: number;
  readonly shard: number;
  /** In minutes since 1970. */
  readonly start: number;
  readonly tallies: readonly (readonly [role: string, tally: Tally])[];
}

/** How far a cluster has been sampled. */
export interface HistoryMark {
  readonly minute: number;
  readonly revision: number;
}

const ROLE_SHARDS = 32;
export const SHARDS: readonly number[] = Array.from(
  { length: ROLE_SHARDS + 1 },
  (_, shard) => shard,
);

/** Part of the stored format. A chart reads one shard, and a sample writes few rows. */
export function shardOf(role: string): number {
  if (role === ROOT_ROLE) return 0;
  let hash = 0;
  for (let at = 0; at < role.length; at++) hash = (hash * 31 + role.charCodeAt(at)) % 65_521;
  return 1 + (hash % ROLE_SHARDS);
}

export function bucketOf(minute: number, span: number): number {
  return minute - (minute % span);
}

export function rounded(amount: number): number {
  return Math.round(amount * 1_000) / 1_000;
}

export function joinTallies(earlier: Tally | undefined, later: Tally): Tally {
  if (!earlier) return later;
  const use = { ...earlier.use };
  for (const [name, [requested, peak, idle, guarantee, limit]] of Object.entries(later.use)) {
    const [requestedBefore = 0, peakBefore = 0, idleBefore = 0] = use[name] ?? [];
    use[name] = [
      rounded(requestedBefore + requested),
      Math.max(peakBefore, peak),
      rounded(idleBefore + idle),
      guarantee,
      limit,
    ];
  }
  const sum = (field: "minutes" | "minutesAtLimit" | "edits"): number | undefined =>
    (earlier[field] ?? 0) + (later[field] ?? 0) || undefined;
  return {
    use,
    minutes: sum("minutes"),
    minutesAtLimit: sum("minutesAtLimit"),
    peakPending: Math.max(earlier.peakPending ?? 0, later.peakPending ?? 0) || undefined,
    waits: (earlier.waits ?? later.waits) && joinWaits(earlier.waits, later.waits),
    edits: sum("edits"),
    lastEdit: later.lastEdit ?? earlier.lastEdit,
    simulated: earlier.simulated ?? later.simulated,
  };
}

/** Rows in the making. */
export class Buckets {
  private readonly byKey = new Map<
    string,
    Omit<HistoryRow, "tallies"> & { tallies: Map<string, Tally> }
  >();

  constructor(stored: readonly HistoryRow[] = []) {
    for (const row of stored)
      this.byKey.set(`${row.span} ${row.shard} ${row.start}`, {
        ...row,
        tallies: new Map(row.tallies),
      });
  }

  /** To each span's bucket for that minute, unless it is too old to keep at `now`. */
  add(minute: number, role: string, tally: Tally, now: number): void {
    const shard = shardOf(role);
    for (const { span, keptFor } of TIERS) {
      const start = bucketOf(minute, span);
      if (start * MINUTE < now - keptFor) continue;
      const key = `${span} ${shard} ${start}`;
      const row = this.byKey.get(key) ?? { span, shard, start, tallies: new Map<string, Tally>() };
      this.byKey.set(key, row);
      row.tallies.set(role, joinTallies(row.tallies.get(role), tally));
    }
  }

  rows(): HistoryRow[] {
    return [...this.byKey.values()].map((row) => ({ ...row, tallies: [...row.tallies] }));
  }
}
