import { applyDraft } from "@/lib/server/draft-trials";
import { readRecord } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute<{ cluster: string; draft: string }>(async ({ request, params, service }) =>
    applyDraft(service, params.cluster, params.draft, await readRecord(request)),
  ),
});
