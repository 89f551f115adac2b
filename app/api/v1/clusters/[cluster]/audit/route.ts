import { pageQuerySchema, readQuery } from "@/lib/server/http/lists";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { auditPage, auditStart } from "@/lib/views/api/audit";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(async ({ params, query, service }) => {
    const { limit, cursor } = readQuery(pageQuerySchema, query);
    const { id } = (await service.get(params.cluster)).cluster;
    const before = auditStart(cursor);
    return auditPage(await service.store.audit(id, { before, limit: limit + 1 }), limit);
  }),
});
