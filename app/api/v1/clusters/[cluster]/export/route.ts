import { exportResponse } from "@/lib/server/http/downloads";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, service }) =>
    exportResponse(await service.get(params.cluster, "whole")),
  ),
});
