import { clusterRoute, methods } from "@/lib/server/http/route";
import { searchOf, searchQuerySchema } from "@/lib/views/api/search";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    async ({ params, query, service }) =>
      searchOf(await service.get(params.cluster), await service.all(), query),
    { query: searchQuerySchema },
  ),
});
