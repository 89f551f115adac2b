import { clusterRoute, methods } from "@/lib/server/http/route";
import { readInbox } from "@/lib/server/quota-requests";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, service }) =>
    readInbox(service, await service.get(params.cluster)),
  ),
});
