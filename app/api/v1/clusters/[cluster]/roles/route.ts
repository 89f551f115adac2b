import { listRoute } from "@/lib/server/http/lists";
import { listRoles } from "@/lib/views/api/roles";

export const GET = listRoute("roles", listRoles);
