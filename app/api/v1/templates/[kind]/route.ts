import { templateResponse } from "@/lib/server/http/lists";
import { route } from "@/lib/server/http/route";

export const GET = route<{ kind: string }>(({ params }) => templateResponse(params.kind));
