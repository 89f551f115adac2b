import type { WorkloadRecord } from "@/lib/model/records";
import { runToEnd } from "@/lib/model/steps";
import { Layouts } from "../layouts";
import { keepsApart } from "../partitions";
import type { ClusterState, WorkloadBook } from "../state";
import { Selection } from "../table";
import type { Finding } from "./finding";
import { nodeFindings } from "./nodes";
import { placementFindings } from "./placement";
import { roleFindings } from "./roles";
import { isNowhere, nowhereFinding, reservationFindings, waitingFinding } from "./work";

const NONE: readonly Finding[] = [];

/** Whether where its tasks run can be a finding of its own. */
export function hasPlacementRules(record: WorkloadRecord): boolean {
  return keepsApart(record) || record.containers.length > 0;
}

export function workloadFindings(
  state: ClusterState,
  workload: WorkloadBook,
  layouts: Layouts,
): readonly Finding[] {
  if (isNowhere(workload)) return [nowhereFinding(workload)];
  const { record, pending } = workload;
  const placement = hasPlacementRules(record) ? placementFindings(state, workload, layouts) : NONE;
  return pending > 0 ? [waitingFinding(workload), ...placement] : placement;
}

const SUSPECTS = new Selection((workload: WorkloadBook) =>
  workload.pending > 0 || isNowhere(workload) || hasPlacementRules(workload.record)
    ? [workload]
    : [],
);

/** Everything wrong or risky in the state, in no particular order. */
export function findingsOf(state: ClusterState, now: number): Finding[] {
  const [workloads, layouts] = [runToEnd(state.workloads.select(SUSPECTS)), new Layouts(state)];
  return [
    ...state.nodes.values().flatMap((node) => nodeFindings(state, node)),
    ...state.roles.values().flatMap((role) => roleFindings(state, role)),
    ...workloads.flatMap((workload) => workloadFindings(state, workload, layouts)),
    ...state.reservations.values().flatMap((one) => reservationFindings(state, one, now)),
  ];
}
