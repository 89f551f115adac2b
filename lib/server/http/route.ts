import { clusterIdField } from "@/lib/model/fields";
import type { Failure } from "@/lib/views/api/schemas";
import { getService, runtime } from "../runtime";
import type { Service } from "../service";
import { noSuchCluster } from "../write-path";
import { failureResponse } from "./failure";
import { guardRefusal } from "./guards";

export interface Call<Params> {
  readonly request: Request;
  readonly params: Params;
  readonly query: Readonly<Record<string, string>>;
  readonly service: Service;
}

export type ClusterCall = Call<{ cluster: string }>;

export type Route<Params> = (
  request: Request,
  context: { params: Promise<Params> },
) => Promise<Response>;

/**
 * With its length known, a short reply is not compressed. That would take several turns of the event
 * loop, and during an import each turn is a wait.
 */
function jsonResponse(data: object): Response {
  const body = JSON.stringify(data);
  const headers = {
    "content-type": "application/json",
    "content-length": String(Buffer.byteLength(body)),
    "cache-control": "no-store",
  };
  return new Response(body, { headers });
}

/** Gives a handler the guards, the rate limit and the one form of error. Plain data becomes JSON. */
export function route<Params = object>(
  handle: (call: Call<Params>) => Promise<object> | object,
  refuse: (error: unknown) => Response = failureResponse,
): Route<Params> {
  return async (request, context) => {
    try {
      const refusal = guardRefusal(request);
      if (refusal) throw refusal;
      runtime().rateLimit.admit(performance.now());
      const query = Object.fromEntries(new URL(request.url).searchParams);
      const params = await context.params;
      const reply = await handle({ request, params, query, service: await getService() });
      return reply instanceof Response ? reply : jsonResponse(reply);
    } catch (error) {
      return refuse(error);
    } finally {
      runtime().bodies.takeOver(request)();
    }
  };
}

/** A route below a cluster that must exist. An id that none could have never reaches the database. */
export function clusterRoute<Params extends ClusterCall["params"] = ClusterCall["params"]>(
  handle: (call: Call<Params>) => Promise<object>,
): Route<Params> {
  return route((call: Call<Params>) => {
    const { cluster } = call.params;
    if (!clusterIdField.safeParse(cluster).success) throw noSuchCluster(cluster);
    return handle(call);
  });
}

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] as const;
type Methods<Params> = Record<(typeof METHODS)[number], Route<Params>>;

/** Fills in the methods that a path lacks, which Next would refuse with an empty body. */
export function methods<Params>(routes: Partial<Methods<Params>>): Methods<Params> {
  const allow = Object.keys(routes).join(", ");
  const refuse = route<Params>(({ request }) => {
    const message = `This route takes ${allow}, not ${request.method}.`;
    const body: Failure = { error: { code: "wrong-method", message, detail: message } };
    return Response.json(body, { status: 405, headers: { allow } });
  });
  const entries = METHODS.map((method) => [method, routes[method] ?? refuse]);
  return Object.fromEntries(entries) as Methods<Params>;
}
