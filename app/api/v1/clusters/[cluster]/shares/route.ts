import { listRoute } from "@/lib/server/http/lists";
import { listShares } from "@/lib/views/api/shares";

export const GET = listRoute("shares", listShares);
