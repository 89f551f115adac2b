import { openApiDocument } from "@/lib/server/http/openapi";
import { methods, route } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(openApiDocument),
});
