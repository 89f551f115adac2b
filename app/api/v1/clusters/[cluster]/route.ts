import { requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { clusterItem } from "@/lib/views/api/cluster";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, query, service }) => {
    requireNoQuery(query);
    return clusterItem(await service.get(params.cluster));
  }),
  DELETE: clusterRoute(async ({ params, query, service }) => {
    requireNoQuery(query);
    return clusterItem(await service.delete(params.cluster));
  }),
});
