import type { AuditEntry } from "@/lib/model/audit";
import { Refusal } from "@/lib/model/refusal";
import { backUp } from "./backup";
import { Bulk } from "./bulk";
import { changesBetween } from "./change-log";
import { commit, SEEDED } from "./commit";
import type { Database, Session, Work } from "./database";
import { directoryOn } from "./directory";
import { readDrafts, saveDraft } from "./drafts";
import { orUnavailable } from "./failure";
import { addHistory, readHistory, readMark } from "./history";
import { loadCluster } from "./load";
import { readRequests, saveRequest } from "./quota-requests";
import { restore } from "./restore";
import type { Backups, Store, Version } from "./store";
import { CLUSTER_TABLES } from "./tables";

const VERSION = { id: true, incarnation: true, revision: true } as const;
const HIGHEST_REVISION = 2 ** 31 - 1;

/** An id from an address can hold a NUL. No stored one does, and PostgreSQL fails when sent one. */
function canBeStored(...keys: string[]): boolean {
  return !keys.some((key) => key.includes("\0"));
}

async function versionOf(session: Session, id: string): Promise<Version | undefined> {
  if (!canBeStored(id)) return undefined;
  return (await session.cluster.findUnique({ where: { id }, select: VERSION })) ?? undefined;
}

export function storeOn(database: Database): Store & Backups {
  const { dialect } = database;

  const inFlight = new Set<Promise<unknown>>();
  let closed: Promise<void> | undefined;

  async function attempt<Result>(work: () => Promise<Result>): Promise<Result> {
    if (closed) throw new Refusal("unavailable", "The server is stopping.");
    const result = orUnavailable(work);
    inFlight.add(result);
    try {
      return await result;
    } finally {
      inFlight.delete(result);
    }
  }

  function read<Result>(work: Work<Result>): Promise<Result> {
    return attempt(() => database.read(work));
  }

  function write<Result>(work: Work<Result>): Promise<Result> {
    return attempt(() => database.write(work));
  }

  return {
    directory: directoryOn(dialect, read, write),

    ping: () =>
      read(async (session) => {
        await session.milestone.count();
      }),

    isSeeded: () =>
      read(async (session) => (await session.milestone.count({ where: { name: SEEDED } })) > 0),

    versions: () =>
      read((session) => session.cluster.findMany({ select: VERSION, orderBy: { id: "asc" } })),

    versionOf: (id) => read((session) => versionOf(session, id)),

    load: (id) =>
      attempt(async () =>
        canBeStored(id)
          ? database.snapshot((session) => loadCluster(session, dialect, id))
          : undefined,
      ),

    changesSince: (version) =>
      read(async (session) => {
        const current = await versionOf(session, version.id);
        return current && changesBetween(session, version, current);
      }),

    commit: (batch) => attempt(() => commit(database, batch)),

    async withPrecedence<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
      const release = await attempt(async () => database.precedence?.take(id));
      try {
        return await work();
      } finally {
        await release?.();
      }
    },

    deleteCluster: (id) =>
      write(async (session) => {
        if (!canBeStored(id)) return false;
        const { count } = await session.cluster.deleteMany({ where: { id } });
        if (count === 0) return false;
        const bulk = new Bulk(session, dialect);
        for (const table of CLUSTER_TABLES) await bulk.clear(table, id);
        return true;
      }),

    receipt: (id, key) =>
      read(async (session) => {
        if (!canBeStored(id, key)) return undefined;
        const receipt = await session.receipt.findUnique({
          where: { cluster_key: { cluster: id, key } },
          select: { key: true, fingerprint: true, reply: true },
        });
        return receipt ?? undefined;
      }),

    audit: (id, { before = HIGHEST_REVISION, limit }) =>
      read(async (session) => {
        if (!canBeStored(id)) return [];
        const rows = await session.auditEntry.findMany({
          where: { cluster: id, revision: { lt: Math.min(before, HIGHEST_REVISION) } },
          orderBy: { revision: "desc" },
          take: limit,
        });
        return rows.map(({ document }) => JSON.parse(document) as AuditEntry);
      }),

    drafts: (cluster, id) =>
      read(async (session) =>
        canBeStored(cluster, id ?? "") ? readDrafts(session, cluster, id) : [],
      ),

    saveDraft: (cluster, draft) => write((session) => saveDraft(session, cluster, draft)),

    deleteDraft: (cluster, id) =>
      write(
        async (session) =>
          canBeStored(cluster, id) &&
          (await session.draft.deleteMany({ where: { cluster, id } })).count > 0,
      ),

    quotaRequests: (cluster) => read((session) => readRequests(session, cluster)),

    saveQuotaRequest: (cluster, request) =>
      write((session) => saveRequest(session, cluster, request)),

    historyMark: (cluster) => read((session) => readMark(session, cluster)),

    history: (cluster, range) => read((session) => readHistory(session, cluster, range)),

    addHistory: (version, addition) =>
      write((session) => addHistory(session, dialect, version, addition)),

    backup: () => backUp(database),

    restore: (file, { replace = false } = {}) => attempt(() => restore(database, file, replace)),

    close: () => (closed ??= Promise.allSettled(inFlight).then(() => database.close())),
  };
}
