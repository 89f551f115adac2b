/** What forms ask the API, to show the room there is and to avoid replacing a record unawares. */
import { LIMITS } from "@/lib/model/limits";
import { apiPath } from "@/lib/model/paths";
import { isWithin } from "@/lib/model/role-path";
import type { ClusterItem, NodeItem, RoleItem } from "@/lib/views/api/schemas";
import type { Page } from "@/lib/views/select";
import { useCluster } from "../shell/cluster-context";
import { callApi, FormError } from "./api";
import { useAnswer } from "./use-answer";

/** The reply for `path`, for a hint beside a field. Undefined until it comes, and if it never does. */
export function useLookup<Reply>(path: string | undefined): Reply | undefined {
  const { reply, isAsking } = useAnswer(path, (signal) =>
    callApi<Reply>(path ?? "", "GET", undefined, signal),
  );
  return isAsking ? undefined : reply;
}

/** The role and its ancestors, the role first, as far as they exist. */
export function useLineage(role: string | undefined): RoleItem[] {
  const { id } = useCluster();
  // Ancestors come first in the list.
  const page = useLookup<Page<RoleItem>>(
    role ? apiPath(id, "roles", { role, limit: LIMITS.roleDepth }) : undefined,
  );
  return (page?.items ?? []).filter(({ path }) => isWithin(role ?? "", path)).reverse();
}

export function useRole(role: string | undefined): RoleItem | undefined {
  return useLineage(role).find(({ path }) => path === role);
}

export function useNode(node: string | undefined): NodeItem | undefined {
  const { id } = useCluster();
  return useLookup<Page<NodeItem>>(node ? apiPath(id, "nodes", { node }) : undefined)?.items[0];
}

/** A `put…` replaces, so a form that adds must first see that the name is free. */
export async function requireNewName(
  cluster: string,
  kind: "node" | "workload",
  name: string,
): Promise<void> {
  const { items } = await callApi<Page<unknown>>(apiPath(cluster, `${kind}s`, { [kind]: name }));
  if (items.length > 0) throw new FormError(`There is already a ${kind} "${name}".`, "name");
}

export async function nodeTypesOf(cluster: string): Promise<ClusterItem["nodeTypes"]> {
  return (await callApi<ClusterItem>(apiPath(cluster))).nodeTypes;
}
