import type { z } from "zod";
import type { Need } from "@/lib/access/access";
import { clusterIdField } from "@/lib/model/fields";
import type { Caller } from "@/lib/model/grants";
import { Refusal } from "@/lib/model/refusal";
import type { Failure } from "@/lib/views/api/schemas";
import { getService, runtime } from "../runtime";
import type { Service } from "../service";
import { noSuchCluster } from "../write-path";
import { failureResponse } from "./failure";
import { guardRefusal } from "./guards";
import { ANY_QUERY, NO_QUERY, queryOf, readQuery } from "./query";

export interface Call<Params, Query = unknown> {
  readonly request: Request;
  readonly params: Params;
  readonly query: Query;
  readonly service: Service;
}

export type ClusterCall = Call<{ cluster: string }>;

export type Route<Params> = (
  request: Request,
  context: { params: Promise<Params> },
) => Promise<Response>;

/** About one packet. */
const SHORT_REPLY = 1_400;

/**
 * Next drops a reply's length, and so would compress even the shortest. That takes several turns of
 * the event loop, and during an import each turn is a wait.
 */
function jsonResponse(data: object): Response {
  const body = JSON.stringify(data);
  const caching = body.length < SHORT_REPLY ? "no-store, no-transform" : "no-store";
  return new Response(body, {
    headers: { "content-type": "application/json", "cache-control": caching },
  });
}

interface RouteOptions<Params, Schema> {
  /** Its parameters. It takes none unless they are given. */
  readonly query?: Schema;
  /** It needs no sign-in, and its service may do nothing that needs a grant. */
  readonly isPublic?: boolean;
  /** Throws at a caller who is not to learn even what is wrong with the parameters. */
  readonly admit?: (service: Service, params: Params) => void;
  readonly refuse?: (error: unknown) => Response;
}

const NOBODY: Caller = { kind: "token", id: "", name: "nobody", admin: false, grants: [] };

/** Gives a handler the guards, its caller's service, the rate limit and the one form of error. Plain data becomes JSON. */
export function route<Params = object, Schema extends z.ZodObject = typeof NO_QUERY>(
  handle: (call: Call<Params, z.output<Schema>>) => Promise<object> | object,
  { query: schema, isPublic, admit, refuse = failureResponse }: RouteOptions<Params, Schema> = {},
): Route<Params> {
  return async (request, context) => {
    try {
      const refusal = guardRefusal(request);
      if (refusal) throw refusal;
      const trusted = await getService();
      const caller = isPublic ? NOBODY : await trusted.identity.callerOf(request.headers);
      if (!caller)
        throw new Refusal(
          "unauthenticated",
          "Sign in, or send a valid token as Authorization: Bearer TOKEN.",
        );
      runtime().rateLimits.of(caller.id).admit(performance.now());
      const [service, params] = [trusted.as(caller), await context.params];
      admit?.(service, params);
      const query = readQuery(schema ?? NO_QUERY, queryOf(request)) as z.output<Schema>;
      const reply = await handle({ request, params, query, service });
      return reply instanceof Response ? reply : jsonResponse(reply);
    } catch (error) {
      return refuse(error);
    } finally {
      runtime().bodies.takeOver(request)();
    }
  };
}

/** A route below a cluster that must exist. An id that none could have never reaches the database, nor the body of a caller who lacks `need`. */
export function clusterRoute<
  Params extends ClusterCall["params"] = ClusterCall["params"],
  Schema extends z.ZodObject = typeof NO_QUERY,
>(
  handle: (call: Call<Params, z.output<Schema>>) => Promise<object>,
  { query, need = "read" }: { readonly query?: Schema; readonly need?: Need } = {},
): Route<Params> {
  return route<Params, Schema>(handle, {
    query,
    admit(service, { cluster }) {
      if (!clusterIdField.safeParse(cluster).success) throw noSuchCluster(cluster);
      service.require(cluster, need);
    },
  });
}

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] as const;
type Methods<Params> = Record<(typeof METHODS)[number], Route<Params>>;

/** Fills in the methods that a path lacks, which Next would refuse with an empty body. */
export function methods<Params>(routes: Partial<Methods<Params>>): Methods<Params> {
  const allow = Object.keys(routes).join(", ");
  const refuse = route<Params>(
    ({ request }) => {
      const message = `This route takes ${allow}, not ${request.method}.`;
      const body: Failure = { error: { code: "wrong-method", message, detail: message } };
      return Response.json(body, { status: 405, headers: { allow } });
    },
    { query: ANY_QUERY },
  );
  const entries = METHODS.map((method) => [method, routes[method] ?? refuse]);
  return Object.fromEntries(entries) as Methods<Params>;
}
