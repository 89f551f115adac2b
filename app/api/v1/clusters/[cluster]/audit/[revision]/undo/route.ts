import { requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { undoFor } from "@/lib/server/undo";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute<{ cluster: string; revision: string }>(({ params, query, service }) => {
    requireNoQuery(query);
    return undoFor(service, params.cluster, params.revision);
  }),
});
