/** How a page gets its cluster and its query. */
import { headers } from "next/headers";
import { notFound, redirect } from "next/navigation";
import { cache } from "react";
import { accessTo, meets, type Need } from "@/lib/access/access";
import type { ClusterState } from "@/lib/engine/state";
import { clusterPath, type Parameters, queryString, SIGN_IN_PATH } from "@/lib/model/paths";
import { type PageQuery, readPageQuery, type SearchParams, understoodOf } from "@/lib/views/query";
import { ADDRESS_HEADER } from "./http/page-headers";
import { getService } from "./runtime";
import type { Service } from "./service";

export interface ClusterPageProps<Params = object> {
  readonly params: Promise<Params & { cluster: string }>;
  readonly searchParams: Promise<SearchParams>;
}

export interface ClusterPage {
  readonly state: ClusterState;
  readonly query: PageQuery;
  /** Where the page is, for links that keep its sort and filters. */
  readonly frame: { cluster: string; address: { path: string; parameters: Parameters } };
  readonly now: number;
  readonly service: Service;
}

/** Undefined for a visitor who has not signed in. */
export const loadVisitor = cache(async (): Promise<Service | undefined> => {
  const asked = await headers();
  const service = await getService();
  const caller = await service.identity.callerOf(asked);
  return caller && service.as(caller);
});

/** The caller's service. Anyone else is sent to sign in, and then back here. */
export async function loadService(): Promise<Service> {
  const next = (await headers()).get(ADDRESS_HEADER) ?? undefined;
  return (
    (await loadVisitor()) ??
    redirect(SIGN_IN_PATH + queryString({ next: next === "/" ? undefined : next }))
  );
}

/** Once per request, so that a layout and its page show the same revision. */
export const loadCluster = cache(
  async (id: string): Promise<ClusterState> => (await (await loadService()).find(id)) ?? notFound(),
);

/** `segments` are the page's path below its cluster. */
export async function loadPage(
  props: ClusterPageProps,
  segments: readonly string[],
  need: Need = "read",
): Promise<ClusterPage> {
  const [{ cluster }, search] = await Promise.all([props.params, props.searchParams]);
  const service = await loadService();
  if (!meets(accessTo(service.caller, cluster), need)) notFound();
  return {
    state: await loadCluster(cluster),
    query: readPageQuery(search),
    frame: {
      cluster,
      address: {
        path: clusterPath(cluster, segments),
        parameters: understoodOf(search),
      },
    },
    now: service.now(),
    service,
  };
}

/** Next hands a page its path segments percent-encoded, though `generateMetadata` gets them decoded. */
export async function nameIn(props: ClusterPageProps<{ name: string }>): Promise<string> {
  return decodeURIComponent((await props.params).name);
}
