import type { RecordChanges } from "@/lib/model/records";
import { withDefaultSettings } from "./cluster-row";
import type { Session } from "./database";
import { specReader, specText } from "./specs";
import type { Version } from "./store";

export const LOGGED_REVISIONS = 200;
const MOST_LOGGED_RECORDS = 2_000;
const MOST_LOGGED_CHARACTERS = 1024 * 1024;

/** Leaves a gap for a large commit: whoever missed it does as well to load the cluster again. */
export async function logChanges(session: Session, changes: RecordChanges): Promise<void> {
  const { cluster, ...tables } = changes;
  const { id, incarnation, revision } = cluster;
  await session.$executeRaw`
    DELETE FROM changes WHERE cluster = ${id} AND revision <= ${revision - LOGGED_REVISIONS}`;
  const records = Object.values(tables).reduce(
    (sum, { put, remove }) => sum + put.length + remove.length,
    0,
  );
  if (records > MOST_LOGGED_RECORDS) return;
  const put = changes.tasks.put.map((task) => ({ ...task, spec: specText(task.spec) }));
  const document = JSON.stringify({ ...changes, tasks: { ...changes.tasks, put } });
  if (document.length > MOST_LOGGED_CHARACTERS) return;
  await session.$executeRaw`
    INSERT INTO changes (cluster, revision, incarnation, document)
    VALUES (${id}, ${revision}, ${incarnation}, ${document})`;
}

/** The changes from one version up to another, or undefined if any is missing. */
export async function changesBetween(
  session: Session,
  from: Version,
  to: Version,
): Promise<RecordChanges[] | undefined> {
  const count = to.revision - from.revision;
  if (to.incarnation !== from.incarnation || count < 0 || count > LOGGED_REVISIONS)
    return undefined;
  if (count === 0) return [];
  const rows = await session.change.findMany({
    where: {
      cluster: from.id,
      incarnation: from.incarnation,
      revision: { gt: from.revision, lte: to.revision },
    },
    orderBy: { revision: "asc" },
  });
  if (rows.length !== count) return undefined;
  const readSpec = specReader();
  return rows.map(({ document }) => {
    const changes = JSON.parse(document) as RecordChanges;
    const put = changes.tasks.put.map((task) => ({ ...task, spec: readSpec(String(task.spec)) }));
    return {
      ...changes,
      cluster: withDefaultSettings(changes.cluster),
      tasks: { ...changes.tasks, put },
    };
  });
}
