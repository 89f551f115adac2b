import { openApiDocument } from "@/lib/server/http/openapi";
import { route } from "@/lib/server/http/route";

export const GET = route(openApiDocument);
