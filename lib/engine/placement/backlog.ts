import type { TaskRecord, TaskSpec } from "@/lib/model/records";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import type { Steps } from "@/lib/model/steps";
import { type Charge, chargesOf, processKeyOf } from "../charges";
import { keepsApart, partitionOf } from "../partitions";
import type { ClusterState, WorkloadBook } from "../state";
import { Selection } from "../table";
import { acceptsPool } from "./fit";
import type { Vector } from "./space";

/** Pending tasks that are alike and next to each other in line. If one cannot start, none can. */
export interface Run {
  readonly workload: string;
  readonly spec: TaskSpec;
  readonly charges: readonly Charge[];
  // Copied from the spec, since every search reads them.
  readonly role: string;
  readonly holdsPorts: boolean;
  readonly reservedOnly: boolean;
  readonly hasConstraint: boolean;
  /** Names its partition, if that keeps its replicas apart. */
  readonly partition: string | undefined;
  readonly process: string | undefined;
  readonly submission: number;
  readonly firstIndex: number;
  readonly pinnedTo: string | null;
  readonly tasks: TaskRecord[];
  /** Its requests in the space last asked for. A run that waits is tried again at every edit. */
  requests: { readonly space: string; readonly vector: Vector } | undefined;
}

export function compareRuns(one: Run, two: Run): number {
  return one.submission - two.submission || one.firstIndex - two.firstIndex;
}

function runsOf({ pending, slots }: WorkloadBook): Run[] {
  const runs: Run[] = [];
  if (pending === 0) return runs;
  let run: Run | undefined;
  for (const task of slots) {
    if (task?.node !== null || task.spec.traits?.gates) continue;
    const { workload, spec, submission, pinnedTo, index } = task;
    const partition =
      keepsApart(spec) && pinnedTo === null ? `${partitionOf(spec, index)} ${workload}` : undefined;
    if (
      run?.spec === spec &&
      run.submission === submission &&
      run.pinnedTo === pinnedTo &&
      run.partition === partition
    ) {
      run.tasks.push(task);
      continue;
    }
    run = {
      workload,
      spec,
      charges: chargesOf(spec, false),
      role: spec.role,
      holdsPorts: spec.ports.length > 0,
      reservedOnly: !acceptsPool(spec, DEFAULT_ROLE),
      hasConstraint: spec.constraint !== undefined,
      partition,
      process: processKeyOf(spec),
      submission,
      firstIndex: index,
      pinnedTo,
      tasks: [task],
      requests: undefined,
    };
    runs.push(run);
  }
  return runs;
}

const RUNS = new Selection(runsOf);

/** In no particular order. */
export function backlogOf(state: ClusterState): Steps<Run[]> {
  return state.workloads.select(RUNS);
}
