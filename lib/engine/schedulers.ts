/** Schedulers exist while workloads name them, as roles do. They take no part in placement. */
import { addAmounts, type Amounts, NO_AMOUNTS } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import { requestedBy } from "./read";
import type { ClusterState, WorkloadBook } from "./state";

export interface SchedulerRole {
  workloads: number;
  running: number;
  pending: number;
  /** By this scheduler's running tasks. Others may share the role. */
  requested: Amounts;
}

export interface Scheduler {
  readonly name: string;
  /** The workload whose tasks it is. */
  readonly host: WorkloadBook | undefined;
  /** From the outermost scheduler that runs it down to itself. */
  readonly lineage: readonly string[];
  readonly roles: ReadonlyMap<string, Readonly<SchedulerRole>>;
}

function addWorkload(total: SchedulerRole, workload: WorkloadBook): void {
  const { running, pending } = workload;
  total.workloads++;
  total.running += running;
  total.pending += pending;
  total.requested = addAmounts(total.requested, requestedBy(workload));
}

const DEEPEST = 8;

export function schedulersOf(state: ClusterState): Scheduler[] {
  const roles = new Map<string, Map<string, SchedulerRole>>();
  const hosts = new Map<string, WorkloadBook>();
  for (const workload of state.workloads.values()) {
    const { name, role, scheduler, hostsScheduler } = workload.record;
    if (hostsScheduler !== undefined) {
      const other = hosts.get(hostsScheduler)?.record.name;
      if (other === undefined || compareText(name, other) < 0) hosts.set(hostsScheduler, workload);
    }
    if (scheduler === undefined) continue;
    const byRole = roles.get(scheduler) ?? new Map<string, SchedulerRole>();
    const total = byRole.get(role) ?? {
      workloads: 0,
      running: 0,
      pending: 0,
      requested: NO_AMOUNTS,
    };
    roles.set(scheduler, byRole.set(role, total));
    addWorkload(total, workload);
  }
  const lineageOf = (name: string): string[] => {
    const lineage = [name];
    for (;;) {
      const parent = hosts.get(lineage[0] as string)?.record.scheduler;
      if (parent === undefined || lineage.includes(parent) || lineage.length === DEEPEST)
        return lineage;
      lineage.unshift(parent);
    }
  };
  return [...new Set([...roles.keys(), ...hosts.keys()])].map((name) => ({
    name,
    host: hosts.get(name),
    lineage: lineageOf(name),
    roles: roles.get(name) ?? new Map(),
  }));
}
