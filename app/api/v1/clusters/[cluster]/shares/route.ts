import { listRoute } from "@/lib/server/http/lists";
import { methods } from "@/lib/server/http/route";
import { listShares } from "@/lib/views/api/shares";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: listRoute("shares", listShares),
});
