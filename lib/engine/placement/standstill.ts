/**
 * Once a pass has ended, nothing that waits can start. An edit that only adds or withdraws waiting
 * work frees no room, so the rest of what waits need not be tried again. This bears on speed alone.
 */
import type { ClusterState } from "../state";
import type { Run } from "./backlog";

function freesNothing(base: ClusterState, edited: ClusterState): boolean {
  return (
    base.cluster.settings === edited.cluster.settings &&
    edited.nodes.eachDifferenceFrom(base.nodes).next().done === true &&
    edited.reservations.eachDifferenceFrom(base.reservations).next().done === true &&
    edited.roles
      .differencesFrom(base.roles)
      .every(({ before, after }) => before?.record === after?.record)
  );
}

/** Tells the runs that can start only if a placement lets go of room that was held. */
export function stuckAfter(base: ClusterState, edited: ClusterState): (run: Run) => boolean {
  if (!base.isAtRest || !freesNothing(base, edited)) return () => false;
  const changed = new Set(edited.workloads.differencesFrom(base.workloads).map(({ key }) => key));
  // Another's placement can open the way for a run that shares a process or keeps apart.
  return ({ workload, process, partition }) =>
    process === undefined && partition === undefined && !changed.has(workload);
}
