import { askFit } from "@/lib/server/fit";
import { readRecord } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(async ({ request, params, service }) =>
    askFit(service, params.cluster, await readRecord(request), request.signal),
  ),
});
