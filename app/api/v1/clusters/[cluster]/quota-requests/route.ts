import { readRecord } from "@/lib/server/http/input";
import { pageQuerySchema } from "@/lib/server/http/query";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { askForQuota, listRequests } from "@/lib/server/quota-requests";
import { requestItem } from "@/lib/views/api/quota-requests";
import { pageOf } from "@/lib/views/select";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    async ({ params, query, service }) => {
      const requests = await listRequests(service, await service.get(params.cluster));
      return pageOf(requests, { keyOf: ({ at, id }) => [at, id], reversed: 0 }, query, requestItem);
    },
    { query: pageQuerySchema },
  ),
  POST: clusterRoute(
    async ({ request, params, service }) =>
      Response.json(await askForQuota(service, params.cluster, await readRecord(request)), {
        status: 201,
      }),
    { need: "lead" },
  ),
});
