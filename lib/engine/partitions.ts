/** How a workload's tasks divide into partitions, each with its primary. */
import { EVERY_NODE, type PlacementRules, type WorkloadRecord } from "@/lib/model/records";
import { asPrimary } from "./task-spec";

export function partitionOf({ partitions = 1 }: PlacementRules, index: number): number {
  return index % partitions;
}

export function isPrimary(workload: WorkloadRecord, index: number): boolean {
  return workload.primaryRequests !== undefined && index < (workload.partitions ?? 1);
}

/** The workload as its task of that index has it. */
export function asTask(workload: WorkloadRecord, index: number): WorkloadRecord {
  return isPrimary(workload, index) ? asPrimary(workload) : workload;
}

/** How many replicas each partition should have. 0 where it has one on every node. */
export function targetSizeOf({ replicas, partitions = 1 }: WorkloadRecord): number {
  return replicas === EVERY_NODE ? 0 : replicas / partitions;
}

/** Whether its indexes must run from 0 with no gap, since they say what each task is. */
export function hasReplicaSets({ partitions, primaryRequests }: WorkloadRecord): boolean {
  return partitions !== undefined || primaryRequests !== undefined;
}

export function replicaSetsOf(record: WorkloadRecord): number | undefined {
  return hasReplicaSets(record) ? (record.partitions ?? 1) : undefined;
}

/** Whether where one replica may go depends on where the others are. */
export function keepsApart({ apart, spread }: PlacementRules): boolean {
  return apart !== undefined || spread !== undefined;
}
