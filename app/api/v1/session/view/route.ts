import { readRecord } from "@/lib/server/http/input";
import { methods, route } from "@/lib/server/http/route";
import { enterLeadView, leaveLeadView } from "@/lib/server/identity/lead-view";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  PUT: route(async ({ request, service }) => enterLeadView(service, await readRecord(request))),
  DELETE: route(leaveLeadView),
});
