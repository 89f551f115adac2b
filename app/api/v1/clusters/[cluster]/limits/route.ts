import { listRoute } from "@/lib/server/http/lists";
import { methods } from "@/lib/server/http/route";
import { listLimits } from "@/lib/views/api/limits";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: listRoute("limits", listLimits),
});
