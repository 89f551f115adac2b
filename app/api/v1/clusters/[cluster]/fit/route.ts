import { parseOrRefuse } from "@/lib/model/parse";
import { readRecord } from "@/lib/server/http/input";
import { clusterRoute, methods } from "@/lib/server/http/route";
import { fitOf, fitQuestionSchema } from "@/lib/views/api/fit";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  POST: clusterRoute(async ({ request, params, service }) => {
    const question = parseOrRefuse(fitQuestionSchema, await readRecord(request));
    return service.ask(params.cluster, request.signal, (state, now) => fitOf(state, question, now));
  }),
});
