import {
  clusterAccount,
  clusterCapacity,
  clusterFree,
  resourceNames,
  taskCounts,
} from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { toPublic } from "@/lib/model/amounts";
import { demoOf } from "@/lib/model/demo";
import { publicNodeType } from "./records";
import type { ClusterItem, ResourceUse } from "./schemas";

/** From stored units, in which an unlimited capacity is Infinity. */
export function publicUse(resource: string, use: Required<ResourceUse>): ResourceUse {
  const finite = (amount: number): number | undefined =>
    amount === Infinity ? undefined : toPublic(resource, amount);
  return {
    capacity: finite(use.capacity),
    requested: toPublic(resource, use.requested),
    limits: toPublic(resource, use.limits),
    uncapped: use.uncapped,
    reserved: toPublic(resource, use.reserved),
    free: finite(use.free),
  };
}

export function clusterUse(state: ClusterState, resource: string): Required<ResourceUse> {
  const { requested, limits, capped } = clusterAccount(state, resource);
  return {
    capacity: clusterCapacity(state, resource),
    requested,
    limits,
    uncapped: taskCounts(state).running - capped,
    reserved: state.room.get(resource)?.reserved ?? 0,
    free: clusterFree(state, resource),
  };
}

export function clusterItem(state: ClusterState): ClusterItem {
  const { id, name, mode, mirror, revision, settings } = state.cluster;
  const demo = demoOf(state.cluster);
  return {
    id,
    name,
    mode,
    mirror: mirror && {
      platform: mirror.platform,
      at: new Date(mirror.at).toISOString(),
      live: mirror.feed !== undefined,
    },
    demo: demo && { playing: demo.play !== undefined },
    revision,
    // Every revision is stored together with its placement, an import's too.
    settled: true,
    settings,
    nodeTypes: state.cluster.nodeTypes.map(publicNodeType),
    counts: { nodes: state.nodes.size, workloads: state.workloads.size, ...taskCounts(state) },
    resources: Object.fromEntries(
      resourceNames(state).map((one) => [one, publicUse(one, clusterUse(state, one))]),
    ),
  };
}
