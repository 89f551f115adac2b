import type { ClusterRecords } from "@/lib/model/records";
import { Bulk } from "./bulk";
import { fromClusterRow } from "./cluster-row";
import type { Dialect, Session } from "./database";
import { type Table, TABLES } from "./tables";
import { loadTasks } from "./tasks";

async function loadTable<Value>(bulk: Bulk, table: Table, id: string): Promise<Value[]> {
  const values: Value[] = [];
  for await (const chunk of bulk.documentsOf<Value>(table, id)) values.push(...chunk);
  return values;
}

export async function loadCluster(
  session: Session,
  dialect: Dialect,
  id: string,
): Promise<ClusterRecords | undefined> {
  const row = await session.cluster.findUnique({ where: { id } });
  if (!row) return undefined;
  const bulk = new Bulk(session, dialect);
  return {
    cluster: fromClusterRow(row),
    nodes: await loadTable(bulk, TABLES.nodes, id),
    roles: await loadTable(bulk, TABLES.roles, id),
    reservations: await loadTable(bulk, TABLES.reservations, id),
    workloads: await loadTable(bulk, TABLES.workloads, id),
    tasks: await loadTasks(bulk, id),
  };
}
