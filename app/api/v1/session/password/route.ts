import { readRecord, requireNoQuery } from "@/lib/server/http/input";
import { methods, route } from "@/lib/server/http/route";
import { changePassword } from "@/lib/server/identity/sessions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  PUT: route(async ({ request, query, service }) => {
    requireNoQuery(query);
    return changePassword(service, request.headers, await readRecord(request));
  }),
});
