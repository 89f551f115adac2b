import { ANY_QUERY } from "@/lib/server/http/query";
import { methods, route } from "@/lib/server/http/route";
import { metricsResponse } from "@/lib/server/metrics";
import { runtime } from "@/lib/server/runtime";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(({ service }) => metricsResponse(service, runtime().streams.size), {
    query: ANY_QUERY,
  }),
});
