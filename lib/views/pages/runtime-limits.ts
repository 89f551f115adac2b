import { type RuntimeLimits, runtimeLimitsOf } from "@/lib/engine/runtime-limits";
import type { NodeBook } from "@/lib/engine/state";
import type { Container, WorkloadRecord } from "@/lib/model/records";

export interface LimitsView extends RuntimeLimits {
  readonly workload: string;
  /** In the order of `containers`. Empty where the workload has none. */
  readonly written: readonly Container[];
}

/** Undefined where it has no limit of any kind. */
export function limitsView(record: WorkloadRecord, node?: NodeBook): LimitsView | undefined {
  // Its own platform has its own way to impose them.
  if (record.traits) return undefined;
  const limits = runtimeLimitsOf(record, node);
  const hasAny = limits.containers.some(
    ({ docker, ignored }) => Object.keys(docker).length + ignored.length > 0,
  );
  if (!hasAny && Object.keys(limits.cgroup).length === 0) return undefined;
  return { workload: record.name, written: record.containers, ...limits };
}
