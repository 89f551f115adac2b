import { apiPath } from "@/lib/model/paths";
import { createCluster } from "@/lib/server/changes";
import { readJson } from "@/lib/server/http/input";
import { pageQuerySchema } from "@/lib/server/http/query";
import { methods, route } from "@/lib/server/http/route";
import { clusterItem } from "@/lib/views/api/cluster";
import { pageOf } from "@/lib/views/select";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(
    async ({ query, service }) => {
      return pageOf(
        await service.all(),
        { keyOf: ({ cluster }) => [cluster.id] },
        query,
        clusterItem,
      );
    },
    { query: pageQuerySchema },
  ),
  POST: route(async ({ request, service }) => {
    const cluster = await createCluster(service, await readJson(request));
    return Response.json(cluster, { status: 201, headers: { location: apiPath(cluster.id) } });
  }),
});
