import type { Finding } from "@/lib/engine/findings/finding";
import type { ClusterState } from "@/lib/engine/state";
import { clusterPath } from "@/lib/model/paths";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { behind } from "./seen";

/** The page on which a finding's cause can be seen. */
export function linkTo(cluster: string, { kind, name }: Finding["subject"]): string {
  switch (kind) {
    case "node":
      return clusterPath(cluster, ["nodes", name]);
    case "workload":
      return clusterPath(cluster, ["workloads", name]);
    case "role":
      return clusterPath(cluster, name === ROOT_ROLE ? ["roles"] : ["roles", name]);
    case "reservation":
      return clusterPath(cluster, ["reservations"], { id: name });
  }
}

/** For someone with a grant on one role, its page. */
export function homeOf(state: ClusterState): string {
  const [role = ROOT_ROLE, ...others] = behind(state).sight;
  return clusterPath(
    state.cluster.id,
    role !== ROOT_ROLE && others.length === 0 ? ["roles", role] : [],
  );
}
