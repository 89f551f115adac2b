import { createDraft, listDrafts } from "@/lib/server/drafts";
import { readRecord } from "@/lib/server/http/input";
import { pageQuerySchema } from "@/lib/server/http/query";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { draftItem, NEWEST_FIRST } from "@/lib/views/api/drafts";
import { pageOf } from "@/lib/views/select";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: clusterRoute(
    async ({ params, query, service }) =>
      pageOf(await listDrafts(service, params.cluster), NEWEST_FIRST, query, draftItem),
    { query: pageQuerySchema },
  ),
  POST: clusterRoute(async ({ request, params, service }) => {
    const draft = await createDraft(service, params.cluster, await readRecord(request));
    return Response.json(draftItem(draft), { status: 201 });
  }),
});
