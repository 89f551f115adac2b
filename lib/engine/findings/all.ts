import type { ClusterState } from "../state";
import type { Finding } from "./finding";
import { nodeFindings } from "./nodes";
import { roleFindings } from "./roles";
import { reservationFindings, waitingFinding } from "./work";

/** Everything wrong or risky in the state, in no particular order. */
export function findingsOf(state: ClusterState, now: number): Finding[] {
  return [
    ...state.nodes.values().flatMap(nodeFindings),
    ...state.roles.values().flatMap((role) => roleFindings(state, role)),
    ...state.workloads
      .values()
      .filter(({ pending }) => pending > 0)
      .map(waitingFinding),
    ...state.reservations.values().flatMap((one) => reservationFindings(state, one, now)),
  ];
}
