import { requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { readInbox } from "@/lib/server/quota-requests";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, query, service }) => {
    requireNoQuery(query);
    return readInbox(service, await service.get(params.cluster));
  }),
});
