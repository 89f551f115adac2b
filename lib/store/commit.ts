import type { ClusterRecord, RecordChanges, TableChanges } from "@/lib/model/records";
import { Bulk } from "./bulk";
import { logChanges } from "./change-log";
import { toClusterRow } from "./cluster-row";
import type { Database, Session } from "./database";
import { saveRequest } from "./quota-requests";
import type { Commit, Receipt } from "./store";
import { type Table, TABLES } from "./tables";
import { writeTasks } from "./tasks";

export const SEEDED = "seeded";
export const RECEIPT_LIFE_MS = 24 * 60 * 60 * 1000;

/** Thrown only to roll the transaction back. */
class Conflict extends Error {}

function expectOneRow(count: number): void {
  if (count !== 1) throw new Conflict();
}

/** The compare-and-swap. It also locks the cluster's row against every other writer. */
async function advance(session: Session, cluster: ClusterRecord): Promise<void> {
  const { id, incarnation, revision, document } = toClusterRow(cluster);
  expectOneRow(
    revision === 1
      ? await session.$executeRaw`
          INSERT INTO clusters (id, incarnation, revision, document)
          VALUES (${id}, ${incarnation}, 1, ${document}) ON CONFLICT DO NOTHING`
      : await session.$executeRaw`
          UPDATE clusters SET revision = ${revision}, document = ${document}
          WHERE id = ${id} AND incarnation = ${incarnation} AND revision = ${revision - 1}`,
  );
}

async function markSeeded(session: Session): Promise<void> {
  expectOneRow(
    await session.$executeRaw`
      INSERT INTO milestones (name) VALUES (${SEEDED}) ON CONFLICT DO NOTHING`,
  );
}

/** A key that is taken is a conflict: another server has just applied the same request. */
async function keepReceipt(session: Session, id: string, receipt: Receipt): Promise<void> {
  const now = Date.now();
  await session.receipt.deleteMany({
    where: { cluster: id, storedAt: { lt: now - RECEIPT_LIFE_MS } },
  });
  expectOneRow(
    await session.$executeRaw`
      INSERT INTO receipts (cluster, key, fingerprint, reply, stored_at)
      VALUES (${id}, ${receipt.key}, ${receipt.fingerprint}, ${receipt.reply}, ${BigInt(now)})
      ON CONFLICT DO NOTHING`,
  );
}

async function writeRecords(bulk: Bulk, changes: RecordChanges): Promise<void> {
  const { id } = changes.cluster;

  async function write<Value>(
    table: Table,
    { put, remove }: TableChanges<Value>,
    keyOf: (value: Value) => string,
  ): Promise<void> {
    await bulk.remove(table, remove, (key) => [id, key]);
    await bulk.put(table, put, (value) => [id, keyOf(value), JSON.stringify(value)]);
  }

  await write(TABLES.nodes, changes.nodes, (node) => node.name);
  await write(TABLES.roles, changes.roles, (role) => role.path);
  await write(TABLES.reservations, changes.reservations, (reservation) => reservation.id);
  await write(TABLES.workloads, changes.workloads, (workload) => workload.name);
  await writeTasks(bulk, changes);
}

export async function commit(
  database: Database,
  { changes, audit, receipt, seeds, request }: Commit,
): Promise<"committed" | "conflict"> {
  const { id, revision } = changes.cluster;
  try {
    await database.write(async (session) => {
      if ((await database.precedence?.allows(session, id)) === false) throw new Conflict();
      await advance(session, changes.cluster);
      if (seeds) await markSeeded(session);
      if (receipt) await keepReceipt(session, id, receipt);
      if (request) await saveRequest(session, id, request);
      await writeRecords(new Bulk(session, database.dialect), changes);
      if (audit)
        await session.$executeRaw`
        INSERT INTO audit_entries (cluster, revision, document)
        VALUES (${id}, ${revision}, ${JSON.stringify(audit)})`;
      await logChanges(session, changes);
    });
    return "committed";
  } catch (error) {
    if (error instanceof Conflict) return "conflict";
    throw error;
  }
}
