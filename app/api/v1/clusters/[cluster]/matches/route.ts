import { clusterRoute, methods } from "@/lib/server/http/route";
import { matchesOf, matchesQuerySchema } from "@/lib/views/api/matches";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    async ({ params, query, service }) => matchesOf(await service.get(params.cluster), query),
    { query: matchesQuerySchema },
  ),
});
