import { resetDemo } from "@/lib/server/demo-controls";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(({ params, service }) => resetDemo(service, params.cluster), {
    need: "operator",
  }),
});
