import { clusterRoute } from "@/lib/server/http/route";
import { revisionStream } from "@/lib/server/http/streams";

export const GET = clusterRoute(({ request, params, service }) =>
  revisionStream(service, params.cluster, request),
);
