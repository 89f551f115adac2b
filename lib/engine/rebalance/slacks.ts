/**
 * The slacks of quota on a task's path. A start only takes, so placement can foresee its effect.
 * A move also gives back, and is judged by the books before and after it.
 */
import type { TaskSpec } from "@/lib/model/records";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { breaks } from "../placement/ledger";
import { clusterFree, consumed, lineageBooks, roleAccount } from "../read";
import type { ClusterState } from "../state";

export function slacksOf(state: ClusterState, spec: TaskSpec): number[] {
  const slacks: number[] = [];
  for (const role of lineageBooks(state, spec.role)) {
    const isRoot = role.path === ROOT_ROLE;
    if (!isRoot && state.cluster.settings.quotaCountsPending) break;
    for (const resource in spec.requests) {
      const account = roleAccount(role, resource);
      const room = isRoot ? clusterFree(state, resource) : account.limit - consumed(account);
      slacks.push(room, room - account.owedToChildren);
    }
  }
  return slacks;
}

export function keepsSlacks(before: readonly number[], after: readonly number[]): boolean {
  return before.every((slack, at) => !breaks(slack, (after[at] as number) - slack));
}
