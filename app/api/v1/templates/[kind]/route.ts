import { templateResponse } from "@/lib/server/http/downloads";
import { requireNoQuery } from "@/lib/server/http/input";
import { methods, route } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route<{ kind: string }>(({ params, query }) => {
    requireNoQuery(query);
    return templateResponse(params.kind);
  }),
});
