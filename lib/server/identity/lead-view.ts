/** A browser keeps its lead's view in a cookie, which needs no signature as it can only take powers away. */
import { type Caller, type LeadView, leadViewSchema } from "@/lib/model/grants";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import type { Service } from "../service";

const COOKIE = "apportion-view";
const IN_HEADER = new RegExp(`(?:^|;\\s*)${COOKIE}=([^;]*)`);

/** It names who chose it, so that the next person to sign in on that browser does not inherit it. */
export function leadViewIn(headers: Headers, caller: Caller): LeadView | undefined {
  const [, value = ""] = IN_HEADER.exec(headers.get("cookie") ?? "") ?? [];
  const { of, ...view } = Object.fromEntries(new URLSearchParams(value));
  return of === caller.id ? leadViewSchema.safeParse(view).data : undefined;
}

function replyWith(body: object, cookie: string): Response {
  const headers = {
    "set-cookie": `${COOKIE}=${cookie}; Path=/; HttpOnly; SameSite=Lax`,
    "cache-control": "no-store",
  };
  return Response.json(body, { headers });
}

export async function enterLeadView(service: Service, given: unknown): Promise<Response> {
  const view = parseOrRefuse(leadViewSchema, given);
  const { roles } = await service.get(view.cluster, "operator");
  if (!roles.get(view.role))
    throw new Refusal("not-found", `There is no role "${view.role}".`, { field: "role" });
  return replyWith(view, String(new URLSearchParams({ ...view, of: service.caller.id })));
}

export function leaveLeadView(): Response {
  return replyWith({}, "; Max-Age=0");
}
