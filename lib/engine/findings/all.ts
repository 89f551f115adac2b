import { Layouts } from "../layouts";
import { keepsApart } from "../partitions";
import type { ClusterState } from "../state";
import type { Finding } from "./finding";
import { nodeFindings } from "./nodes";
import { placementFindings } from "./placement";
import { roleFindings } from "./roles";
import { reservationFindings, waitingFinding } from "./work";

/** Everything wrong or risky in the state, in no particular order. */
export function findingsOf(state: ClusterState, now: number): Finding[] {
  const [workloads, layouts] = [state.workloads.values(), new Layouts(state)];
  return [
    ...state.nodes.values().flatMap((node) => nodeFindings(state, node)),
    ...state.roles.values().flatMap((role) => roleFindings(state, role)),
    ...workloads.filter(({ pending }) => pending > 0).map(waitingFinding),
    ...workloads
      .filter(({ record }) => keepsApart(record) || record.containers.length > 0)
      .flatMap((workload) => placementFindings(state, workload, layouts)),
    ...state.reservations.values().flatMap((one) => reservationFindings(state, one, now)),
  ];
}
