import { withoutUnset } from "@/lib/model/equal";
import type { Steps } from "@/lib/model/steps";
import { restoreState } from "../records";
import type { ClusterState } from "../state";

/** The state that a replay starts from: a managed one, with or without the cluster's own work. */
export function* stageOf(state: ClusterState, existing: "keep" | "clear"): Steps<ClusterState> {
  const cluster = withoutUnset({ ...state.cluster, mode: "managed" as const, mirror: undefined });
  if (existing === "keep") return { ...state, cluster };
  return yield* restoreState({
    cluster,
    nodes: state.nodes.values().map(({ record }) => record),
    roles: state.roles.values().flatMap(({ record }) => record ?? []),
    reservations: state.reservations.values().map(({ record }) => record),
    workloads: [],
    tasks: [],
  });
}
