import { ANY_QUERY } from "@/lib/server/http/query";
import { methods, route } from "@/lib/server/http/route";
import { returnFromProvider } from "@/lib/server/identity/sessions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(({ request, service }) => returnFromProvider(service, request), {
    query: ANY_QUERY,
    isPublic: true,
  }),
});
