import { type HistoryMark, type HistoryRow, SHARDS, TIERS } from "@/lib/model/history";
import { MINUTE } from "@/lib/model/spans";
import { Bulk } from "./bulk";
import { holdCluster } from "./cluster-row";
import type { Dialect, Session } from "./database";
import type { HistoryAddition, HistoryRange, Version } from "./store";
import { TABLES } from "./tables";

const MARK = { span: 0, shard: 0, start: 0 };

export async function readMark(
  session: Session,
  cluster: string,
): Promise<HistoryMark | undefined> {
  const row = await session.sample.findFirst({ where: { cluster, ...MARK } });
  return row ? (JSON.parse(row.document) as HistoryMark) : undefined;
}

export async function readHistory(
  session: Session,
  cluster: string,
  { span, shards, from, to }: HistoryRange,
): Promise<HistoryRow[]> {
  const rows = await session.sample.findMany({
    where: { cluster, span, shard: { in: [...shards] }, start: { gte: from, lt: to } },
  });
  return rows
    .map(({ shard, start, document }) => ({
      span,
      shard,
      start,
      tallies: JSON.parse(document) as HistoryRow["tallies"],
    }))
    .sort((one, two) => one.start - two.start);
}

export async function addHistory(
  session: Session,
  dialect: Dialect,
  { id, incarnation }: Version,
  { since, mark, rows }: HistoryAddition,
): Promise<boolean> {
  if (!(await holdCluster(session, id))) return false;
  if ((await session.cluster.count({ where: { id, incarnation } })) === 0) return false;
  if ((await readMark(session, id))?.minute !== since?.minute) return false;

  const documents = [
    { ...MARK, document: mark },
    ...rows.map(({ tallies, ...key }) => ({ ...key, document: tallies })),
  ];
  await new Bulk(session, dialect).put(
    TABLES.samples,
    documents,
    ({ span, shard, start, document }) => [id, span, shard, start, JSON.stringify(document)],
  );
  for (const { span, keptFor } of TIERS) {
    const start = { lt: mark.minute - keptFor / MINUTE };
    // Naming the shards lets the key find the old rows.
    await session.sample.deleteMany({
      where: { cluster: id, span, shard: { in: [...SHARDS] }, start },
    });
  }
  return true;
}
