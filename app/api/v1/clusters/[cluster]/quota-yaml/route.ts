import { readJson } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { quotaYaml } from "@/lib/server/platform-scripts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(async ({ request, params, service }) =>
    quotaYaml(service, params.cluster, await readJson(request)),
  ),
});
