import { listRoute } from "@/lib/server/http/lists";
import { listNodes } from "@/lib/views/api/nodes";

export const GET = listRoute("nodes", listNodes);
