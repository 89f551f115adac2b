import { pauseDemo, playDemo } from "@/lib/server/demo-controls";
import { requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  PUT: clusterRoute(({ params, query, service }) => {
    requireNoQuery(query);
    return playDemo(service, params.cluster);
  }, "operator"),
  DELETE: clusterRoute(({ params, query, service }) => {
    requireNoQuery(query);
    return pauseDemo(service, params.cluster);
  }, "operator"),
});
