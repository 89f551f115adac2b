import { readRecord } from "@/lib/server/http/input";
import { methods, route } from "@/lib/server/http/route";
import { changePassword } from "@/lib/server/identity/sessions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  PUT: route(async ({ request, service }) =>
    changePassword(service, request.headers, await readRecord(request)),
  ),
});
