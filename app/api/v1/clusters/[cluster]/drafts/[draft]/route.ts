import { deleteDraft, getDraft, updateDraft } from "@/lib/server/drafts";
import { readRecord } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { draftItem } from "@/lib/views/api/drafts";

type Params = { cluster: string; draft: string };

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute<Params>(async ({ params, service }) =>
    draftItem(await getDraft(service, params.cluster, params.draft)),
  ),
  PUT: clusterRoute<Params>(async ({ request, params, service }) =>
    draftItem(await updateDraft(service, params.cluster, params.draft, await readRecord(request))),
  ),
  DELETE: clusterRoute<Params>(async ({ params, service }) =>
    draftItem(await deleteDraft(service, params.cluster, params.draft)),
  ),
});
