import type { AuditEntry } from "@/lib/model/audit";
import type { DraftRecord } from "@/lib/model/drafts";
import type { HistoryMark, HistoryRow } from "@/lib/model/history";
import type { QuotaRequest } from "@/lib/model/quota-requests";
import type { ClusterRecord, ClusterRecords, RecordChanges } from "@/lib/model/records";
import type { Directory } from "./directory";

/** Names one stored state of a cluster. */
export type Version = Pick<ClusterRecord, "id" | "incarnation" | "revision">;

/** The answer to a write, kept so that a retry under the same key gets it again. */
export interface Receipt {
  readonly key: string;
  /** A hash of the request, to tell a retry from another request under the same key. */
  readonly fingerprint: string;
  /** JSON. */
  readonly reply: string;
}

export interface Commit {
  /** `changes.cluster.revision` is the new revision. Revision 1 creates the cluster. */
  readonly changes: RecordChanges;
  /** A connector's updates have none, as they come every second. */
  readonly audit?: AuditEntry;
  readonly receipt?: Receipt;
  /** Marks the database as seeded in the same transaction; a conflict if it already is. */
  readonly seeds?: boolean;
  /** The quota request that this answers, as it then is. */
  readonly request?: QuotaRequest;
}

export interface HistoryRange {
  readonly span: number;
  readonly shards: readonly number[];
  /** In minutes since 1970. */
  readonly from: number;
  readonly to: number;
}

export interface HistoryAddition {
  readonly since: HistoryMark | undefined;
  readonly mark: HistoryMark;
  readonly rows: readonly HistoryRow[];
}

/** Each method throws a refusal with the code `unavailable` when the database fails. */
export interface Store {
  /** Resolves if the database answers. It does not wait for a write in progress. */
  ping(): Promise<void>;
  /** Whether the first cluster has ever been stored, so that a deleted demo stays deleted. */
  isSeeded(): Promise<boolean>;
  versions(): Promise<Version[]>;
  versionOf(id: string): Promise<Version | undefined>;
  /** One consistent revision. Equal task specs are one object. */
  load(id: string): Promise<ClusterRecords | undefined>;
  /** What was committed after `version`, in order; undefined if the log cannot say it all. */
  changesSince(version: Version): Promise<RecordChanges[] | undefined>;
  /**
   * One transaction, on disk when it resolves. A conflict stores nothing, and means that the
   * cluster is no longer at the revision before this one, that the receipt's key is taken, or that
   * another server has precedence.
   */
  commit(commit: Commit): Promise<"committed" | "conflict">;
  /** Waits for its turn. While `work` runs, other servers' commits to the cluster are conflicts. */
  withPrecedence<Result>(id: string, work: () => Promise<Result>): Promise<Result>;
  /** False if there was no such cluster. */
  deleteCluster(id: string): Promise<boolean>;
  receipt(id: string, key: string): Promise<Receipt | undefined>;
  /** Newest first, from below the revision `before`. */
  audit(id: string, page: { before?: number; limit: number }): Promise<AuditEntry[]>;
  /** A cluster's drafts, or the one with this id. */
  drafts(cluster: string, id?: string): Promise<DraftRecord[]>;
  /** Version 1 creates it. False, with nothing stored, unless the version before is the stored one. */
  saveDraft(cluster: string, draft: DraftRecord): Promise<boolean>;
  /** False if there was no such draft. */
  deleteDraft(cluster: string, id: string): Promise<boolean>;
  /** The newest first. */
  quotaRequests(cluster: string): Promise<QuotaRequest[]>;
  /** Refused unless the stored one is the version before. */
  saveQuotaRequest(cluster: string, request: QuotaRequest): Promise<void>;
  readonly directory: Directory;
  historyMark(cluster: string): Promise<HistoryMark | undefined>;
  /** Those of one span that start from `from` and before `to`, in order of time. */
  history(cluster: string, range: HistoryRange): Promise<HistoryRow[]>;
  /** Also drops what is too old. False, with nothing stored, unless the cluster's mark is still `since`. */
  addHistory(version: Version, addition: HistoryAddition): Promise<boolean>;
  /** Lets the work in flight finish first. */
  close(): Promise<void>;
}

/** The whole server at once, in a form that either database reads. */
export interface Backups {
  /** Every table at one moment, as lines of JSON. Read it to the end, or leave the loop. */
  backup(): AsyncIterable<string>;
  /**
   * All or nothing. Refuses a bad file as `invalid`, and a database that holds anything as
   * `already-exists` unless told to replace it. Every cluster gets a new incarnation.
   */
  restore(
    file: AsyncIterable<string | Uint8Array>,
    options?: { replace?: boolean },
  ): Promise<{ clusters: number; rows: number }>;
}
