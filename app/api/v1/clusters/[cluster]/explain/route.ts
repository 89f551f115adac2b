import { readQuery } from "@/lib/server/http/query";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { explainQuerySchema, explanationOf } from "@/lib/views/api/explanation";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ request, params, query, service }) => {
    const asked = readQuery(explainQuerySchema, query);
    return service.ask(params.cluster, request.signal, (state, now) =>
      explanationOf(state, asked, now, service.require(params.cluster, "read")),
    );
  }),
});
