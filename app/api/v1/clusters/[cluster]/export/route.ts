import { exportResponse } from "@/lib/server/http/downloads";
import { requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, query, service }) => {
    requireNoQuery(query);
    return exportResponse(await service.get(params.cluster, "whole"));
  }),
});
