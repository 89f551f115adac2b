import { listRoute } from "@/lib/server/http/lists";
import { methods } from "@/lib/server/http/route";
import { listUse } from "@/lib/views/api/use";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: listRoute("use", listUse),
});
