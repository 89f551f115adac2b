import { tryDraft } from "@/lib/server/draft-trials";
import { getDraft } from "@/lib/server/drafts";
import { csvDownload } from "@/lib/server/http/downloads";
import { formatQuerySchema } from "@/lib/server/http/query";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { trialRows } from "@/lib/views/api/drafts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute<{ cluster: string; draft: string }, typeof formatQuerySchema>(
    async ({ request, params, query, service }) => {
      const draft = await getDraft(service, params.cluster, params.draft);
      const trial = await tryDraft(service, params.cluster, draft, request.signal);
      return query.format === "json"
        ? trial
        : csvDownload(`${params.cluster}-draft-${draft.id}`, trialRows(trial));
    },
    { query: formatQuerySchema },
  ),
});
