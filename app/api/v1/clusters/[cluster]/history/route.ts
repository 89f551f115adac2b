import { readHistory } from "@/lib/server/history";
import { pageQuerySchema, readQuery } from "@/lib/server/http/lists";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { historyQuerySchema } from "@/lib/views/api/history";
import { pageOf } from "@/lib/views/select";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, query, service }) => {
    const page = readQuery(pageQuerySchema, query);
    const history = await readHistory(
      service,
      params.cluster,
      readQuery(historyQuerySchema, query),
    );
    return {
      ...history,
      ...pageOf(history.items, { keyOf: ({ at }) => [at] }, page, (point) => point),
    };
  }),
});
