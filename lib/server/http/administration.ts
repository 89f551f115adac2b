import type { GroupItem } from "@/lib/views/api/holders";
import { BY_NAME } from "@/lib/views/pages/directory";
import { pageOf } from "@/lib/views/select";
import { Administration } from "../identity/administration";
import { readRecord } from "./input";
import { pageQuerySchema } from "./query";
import { type Route, route } from "./route";

export function adminList(list: "people" | "groups" | "tokens"): Route<object> {
  return route(
    async ({ query, service }) => {
      const items: GroupItem[] = await new Administration(service)[list]();
      return pageOf(items, BY_NAME, query, (item) => item);
    },
    { query: pageQuerySchema },
  );
}

export function adminWrite<Params = object>(
  write: (administration: Administration, body: unknown, params: Params) => Promise<object>,
): Route<Params> {
  return route<Params>(async ({ request, params, service }) => {
    const administration = new Administration(service);
    const reply = await write(
      administration,
      request.method === "DELETE" ? undefined : await readRecord(request),
      params,
    );
    return Response.json(reply, {
      status: request.method === "POST" ? 201 : 200,
      headers: { "cache-control": "no-store" },
    });
  });
}
