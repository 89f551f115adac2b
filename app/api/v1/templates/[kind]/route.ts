import { templateResponse } from "@/lib/server/http/downloads";
import { methods, route } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route<{ kind: string }>(({ params }) => templateResponse(params.kind)),
});
