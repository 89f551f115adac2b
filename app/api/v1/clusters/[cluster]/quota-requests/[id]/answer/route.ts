import { readRecord, readWriteOptions, writeQuerySchema } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { answerRequest } from "@/lib/server/quota-requests";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute<{ cluster: string; id: string }, typeof writeQuerySchema>(
    async ({ request, params, query, service }) => {
      const { dryRun, impact, signal } = readWriteOptions(request, query);
      return answerRequest(service, params.cluster, params.id, await readRecord(request), {
        dryRun,
        impact,
        signal,
      });
    },
    { query: writeQuerySchema, need: "lead" },
  ),
});
