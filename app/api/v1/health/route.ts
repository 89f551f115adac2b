import { route } from "@/lib/server/http/route";

export const GET = route(async ({ service }) => {
  await service.store.ping();
  return { status: "ok" };
});
