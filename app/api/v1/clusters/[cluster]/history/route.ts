import { readHistory } from "@/lib/server/history";
import { pageQuerySchema } from "@/lib/server/http/query";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { historyQuerySchema } from "@/lib/views/api/history";
import { pageOf } from "@/lib/views/select";

const querySchema = historyQuerySchema.extend(pageQuerySchema.shape);

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    async ({ params, query, service }) => {
      const { limit, cursor, ...asked } = query;
      const history = await readHistory(service, params.cluster, asked);
      return {
        ...history,
        ...pageOf(history.items, { keyOf: ({ at }) => [at] }, { limit, cursor }, (point) => point),
      };
    },
    { query: querySchema },
  ),
});
