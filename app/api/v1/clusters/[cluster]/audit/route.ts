import { pageQuerySchema } from "@/lib/server/http/query";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { readTrail } from "@/lib/server/trail";
import { auditPage, auditStart } from "@/lib/views/api/audit";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    async ({ params, query: { limit, cursor }, service }) =>
      auditPage(await readTrail(service, params.cluster, auditStart(cursor), limit)),
    { query: pageQuerySchema },
  ),
});
