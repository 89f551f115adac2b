import { clusterRoute, methods } from "@/lib/server/http/route";
import { revisionStream } from "@/lib/server/http/streams";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(({ request, params, service }) =>
    revisionStream(service, params.cluster, request),
  ),
});
