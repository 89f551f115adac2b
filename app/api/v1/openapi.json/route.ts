import { openApiDocument } from "@/lib/server/http/openapi";
import { ANY_QUERY } from "@/lib/server/http/query";
import { methods, route } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(openApiDocument, { query: ANY_QUERY }),
});
