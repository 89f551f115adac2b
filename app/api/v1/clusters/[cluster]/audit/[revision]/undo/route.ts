import { clusterRoute, methods } from "@/lib/server/http/route";
import { undoFor } from "@/lib/server/undo";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute<{ cluster: string; revision: string }>(({ params, service }) =>
    undoFor(service, params.cluster, params.revision),
  ),
});
