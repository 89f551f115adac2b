import { applyChanges } from "@/lib/server/changes";
import { readJson, readWriteOptions, writeQuerySchema } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(
    async ({ request, params, query, service }) => {
      const options = readWriteOptions(request, query);
      return applyChanges(service, params.cluster, await readJson(request), options);
    },
    { query: writeQuerySchema, need: "lead" },
  ),
});
