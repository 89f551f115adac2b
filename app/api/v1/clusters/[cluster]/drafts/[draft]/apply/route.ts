import { applyDraft } from "@/lib/server/draft-trials";
import { readRecord, requireNoQuery } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute<{ cluster: string; draft: string }>(
    async ({ request, params, query, service }) => {
      requireNoQuery(query);
      return applyDraft(service, params.cluster, params.draft, await readRecord(request));
    },
  ),
});
