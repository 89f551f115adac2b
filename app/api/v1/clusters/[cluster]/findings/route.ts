import { listRoute } from "@/lib/server/http/lists";
import { listFindings } from "@/lib/views/api/findings";

export const GET = listRoute("findings", listFindings);
