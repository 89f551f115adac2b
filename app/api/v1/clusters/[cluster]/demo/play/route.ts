import { pauseDemo, playDemo } from "@/lib/server/demo-controls";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  PUT: clusterRoute(({ params, service }) => playDemo(service, params.cluster), {
    need: "operator",
  }),
  DELETE: clusterRoute(({ params, service }) => pauseDemo(service, params.cluster), {
    need: "operator",
  }),
});
