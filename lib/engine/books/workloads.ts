import type { WorkloadRecord } from "@/lib/model/records";
import type { Draft } from "../state";
import { openWorkloadNames, referToRole } from "./roles";

function file(draft: Draft, { name, role }: WorkloadRecord, sign: 1 | -1): void {
  referToRole(draft, role, sign);
  if (sign === 1) openWorkloadNames(draft, role).add(name);
  else openWorkloadNames(draft, role).delete(name);
}

/** Adds a workload or replaces its record, leaving its tasks as they are. */
export function writeWorkload(draft: Draft, record: WorkloadRecord): void {
  const old = draft.workloads.get(record.name)?.record;
  if (old) draft.workloads.edit(record.name).record = record;
  else draft.workloads.set(record.name, { record, slots: [], running: 0, pending: 0 });
  if (old?.role === record.role) return;
  if (old) file(draft, old, -1);
  file(draft, record, 1);
}

/** The workload must have no tasks left. */
export function eraseWorkload(draft: Draft, name: string): void {
  file(draft, draft.workloads.edit(name).record, -1);
  draft.workloads.delete(name);
}
