import { resetDemo } from "@/lib/server/demo-controls";
import { requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(({ params, query, service }) => {
    requireNoQuery(query);
    return resetDemo(service, params.cluster);
  }, "operator"),
});
