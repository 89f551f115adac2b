import { ANY_QUERY } from "@/lib/server/http/query";
import { methods, route } from "@/lib/server/http/route";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = methods({
  GET: route(
    async ({ service }) => {
      await service.store.ping();
      return { status: "ok" };
    },
    { query: ANY_QUERY, isPublic: true },
  ),
});
