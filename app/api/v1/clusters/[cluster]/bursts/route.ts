import { listRoute } from "@/lib/server/http/lists";
import { methods } from "@/lib/server/http/route";
import { listBursts } from "@/lib/views/api/burst";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: listRoute("bursts", listBursts),
});
