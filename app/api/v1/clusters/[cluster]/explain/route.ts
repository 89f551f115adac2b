import { clusterRoute, methods } from "@/lib/server/http/route";
import { explainQuerySchema, explanationOf } from "@/lib/views/api/explanation";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    ({ request, params, query, service }) =>
      service.ask(params.cluster, request.signal, (state, now) =>
        explanationOf(state, query, now, service.require(params.cluster, "read")),
      ),
    { query: explainQuerySchema },
  ),
});
