import { adminList } from "@/lib/server/http/administration";
import { methods } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: adminList("groups"),
});
