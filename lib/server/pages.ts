/** How a page gets its cluster and its query. */
import { notFound } from "next/navigation";
import { connection } from "next/server";
import { cache } from "react";
import type { ClusterState } from "@/lib/engine/state";
import { clusterPath, type Parameters } from "@/lib/model/paths";
import { type PageQuery, readPageQuery, type SearchParams } from "@/lib/views/query";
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

export async function loadClusters(): Promise<ClusterState[]> {
  await connection();
  return (await getService()).all();
}

/** Once per request, so that a layout and its page show the same revision. */
export const loadCluster = cache(async (id: string): Promise<ClusterState> => {
  await connection();
  return (await (await getService()).find(id)) ?? notFound();
});

/** `segments` are the page's path below its cluster. */
export async function loadPage(
  props: ClusterPageProps,
  segments: readonly string[],
): Promise<ClusterPage> {
  const [{ cluster }, search] = await Promise.all([props.params, props.searchParams]);
  const service = await getService();
  const given = Object.entries(search).filter(([, value]) => typeof value === "string");
  return {
    state: await loadCluster(cluster),
    query: readPageQuery(search),
    frame: {
      cluster,
      address: {
        path: clusterPath(cluster, segments),
        parameters: Object.fromEntries(given) as Parameters,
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
