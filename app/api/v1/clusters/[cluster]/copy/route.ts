import { copyCluster } from "@/lib/server/copy";
import { readJson } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(async ({ request, params, service }) => {
    const copy = await copyCluster(service, params.cluster, await readJson(request));
    return Response.json(copy, { status: 201 });
  }),
});
