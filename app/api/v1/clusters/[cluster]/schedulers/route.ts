import { listRoute } from "@/lib/server/http/lists";
import { methods } from "@/lib/server/http/route";
import { listSchedulers } from "@/lib/views/api/schedulers";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: listRoute("schedulers", listSchedulers),
});
