import { requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute } from "@/lib/server/http/route";
import { clusterItem } from "@/lib/views/api/cluster";

export const GET = clusterRoute(async ({ params, service }) =>
  clusterItem(await service.get(params.cluster)),
);

export const DELETE = clusterRoute(async ({ params, query, service }) => {
  requireNoQuery(query);
  const state = await service.get(params.cluster);
  await service.writes.delete(params.cluster);
  return clusterItem(state);
});
