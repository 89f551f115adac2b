import { clusterRoute, methods } from "@/lib/server/http/route";
import { clusterItem } from "@/lib/views/api/cluster";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, service }) => clusterItem(await service.get(params.cluster))),
  DELETE: clusterRoute(async ({ params, service }) =>
    clusterItem(await service.delete(params.cluster)),
  ),
});
