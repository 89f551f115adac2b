import { ANY_QUERY } from "@/lib/server/http/query";
import { methods, route } from "@/lib/server/http/route";
import { leaveForProvider } from "@/lib/server/identity/sessions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(({ query, service }) => leaveForProvider(service, query.next), {
    query: ANY_QUERY,
    isPublic: true,
  }),
});
