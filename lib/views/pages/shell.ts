import { clusterCapacity, clusterFree, namedRoles, resourceNames } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { demoOf } from "@/lib/model/demo";
import { compareText, naturalKey } from "@/lib/model/order";
import type { Mirror } from "@/lib/model/records";
import type { Settings } from "@/lib/model/settings";
import { isAnonymous } from "../seen";

const ROLES_SUGGESTED = 300;

/** What the side bar and the forms know of the cluster, on every page. */
export interface ShellView {
  readonly id: string;
  readonly name: string;
  readonly revision: number;
  readonly mirror: Mirror | undefined;
  readonly demo: { readonly isPlaying: boolean } | undefined;
  readonly settings: Settings;
  readonly counts: Readonly<
    Record<"nodes" | "roles" | "reservations" | "workloads" | "inbox", number>
  >;
  readonly resources: readonly { name: string; capacity: number; free: number }[];
  readonly roles: readonly string[];
  readonly nodeTypes: readonly string[];
  readonly clusters: readonly { id: string; name: string }[];
}

export function byName(one: { name: string }, two: { name: string }): number {
  return compareText(naturalKey(one.name), naturalKey(two.name));
}

export function shellView(
  state: ClusterState,
  all: readonly ClusterState[],
  inbox: number,
): ShellView {
  const { id, name, revision, mirror, settings } = state.cluster;
  const demo = demoOf(state.cluster);
  const roles = namedRoles(state).map(({ path }) => path);
  return {
    id,
    name,
    revision,
    mirror,
    demo: demo && { isPlaying: demo.play !== undefined },
    settings,
    counts: {
      nodes: state.nodes.size,
      roles: roles.length,
      reservations: state.reservations.values().filter((one) => !isAnonymous(one)).length,
      inbox,
      workloads: state.workloads.size,
    },
    resources: resourceNames(state).map((resource) => ({
      name: resource,
      capacity: clusterCapacity(state, resource),
      free: clusterFree(state, resource),
    })),
    roles: roles.sort(compareText).slice(0, ROLES_SUGGESTED),
    nodeTypes: state.cluster.nodeTypes.map((type) => type.name),
    clusters: all.map(({ cluster }) => ({ id: cluster.id, name: cluster.name })).sort(byName),
  };
}
