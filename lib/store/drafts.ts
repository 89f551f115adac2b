import type { DraftRecord } from "@/lib/model/drafts";
import { holdCluster } from "./cluster-row";
import type { Session } from "./database";

export async function readDrafts(
  session: Session,
  cluster: string,
  id?: string,
): Promise<DraftRecord[]> {
  const rows = await session.draft.findMany({ where: { cluster, id } });
  return rows.map(({ document }) => JSON.parse(document) as DraftRecord);
}

export async function saveDraft(
  session: Session,
  cluster: string,
  draft: DraftRecord,
): Promise<boolean> {
  const { id, version } = draft;
  const document = JSON.stringify(draft);
  if (version > 1) {
    const where = { cluster, id, version: version - 1 };
    return (await session.draft.updateMany({ where, data: { version, document } })).count === 1;
  }
  if (!(await holdCluster(session, cluster))) return false;
  await session.draft.create({ data: { cluster, id, version, document } });
  return true;
}
