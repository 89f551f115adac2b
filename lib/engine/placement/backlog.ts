import type { TaskRecord, TaskSpec } from "@/lib/model/records";
import type { ClusterState } from "../state";
import type { HeapItem } from "./heap";

/** Pending tasks that are alike and next to each other in line. If one cannot start, none can. */
export interface Run extends HeapItem {
  readonly spec: TaskSpec;
  readonly submission: number;
  readonly firstIndex: number;
  readonly pinnedTo: string | null;
  readonly tasks: TaskRecord[];
  started: number;
}

export function compareRuns(one: Run, two: Run): number {
  return one.submission - two.submission || one.firstIndex - two.firstIndex;
}

export function backlogOf(state: ClusterState): Run[] {
  const runs: Run[] = [];
  for (const workload of state.workloads.values()) {
    if (workload.pending === 0) continue;
    let run: Run | undefined;
    for (const task of workload.slots) {
      if (task?.node !== null) continue;
      const { spec, submission, pinnedTo } = task;
      if (run?.spec === spec && run.submission === submission && run.pinnedTo === pinnedTo) {
        run.tasks.push(task);
        continue;
      }
      const firstIndex = task.index;
      run = { spec, submission, firstIndex, pinnedTo, tasks: [task], started: 0, position: -1 };
      runs.push(run);
    }
  }
  return runs;
}
