import { parseOrRefuse } from "@/lib/model/parse";
import { pageQuerySchema } from "@/lib/server/http/lists";
import { clusterRoute } from "@/lib/server/http/route";
import { auditPage } from "@/lib/views/api/audit";
import { decodeCursor } from "@/lib/views/select";

export const GET = clusterRoute(async ({ params, query, service }) => {
  const { limit, cursor } = parseOrRefuse(pageQuerySchema, query);
  const { id, revision } = (await service.get(params.cluster)).cluster;
  const before = Math.min(Math.floor(Number(decodeCursor(cursor)?.[0])) || Infinity, revision + 1);
  return auditPage(await service.store.audit(id, { before, limit: limit + 1 }), limit);
});
