import { readHistory } from "@/lib/server/history";
import { readQuery } from "@/lib/server/http/lists";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { historyQuerySchema } from "@/lib/views/api/history";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(({ params, query, service }) =>
    readHistory(service, params.cluster, readQuery(historyQuerySchema, query)),
  ),
});
