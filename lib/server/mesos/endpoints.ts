/** What answers at each of the master's paths. */
import { z } from "zod";
import type { ClusterState } from "@/lib/engine/state";
import {
  type Payload,
  quotaRequest,
  UNSERVED_CALLS,
  weightInfos as weightsSchema,
  WRITE_CALLS,
  type WriteCall,
} from "@/lib/formats/mesos/calls";
import { message } from "@/lib/formats/mesos/protobuf";
import { LIMITS } from "@/lib/model/limits";
import { parseOrRefuse } from "@/lib/model/parse";
import { Refusal } from "@/lib/model/refusal";
import { MESOS_VERSION } from "@/lib/views/mesos/agents";
import { olderSlaves, olderState, READ_CALLS } from "@/lib/views/mesos/reads";
import { olderRoles, quotaStatus, weightInfos } from "@/lib/views/mesos/roles";
import { jsonIn, readText } from "../http/input";
import type { Service } from "../service";
import { requireManaged } from "../write-path";
import { jsonReply, textReply } from "./replies";
import { applyCall } from "./writes";

interface Visit {
  readonly request: Request;
  readonly query: Readonly<Record<string, string>>;
  readonly service: Service;
  readonly state: ClusterState;
  /** What follows the endpoint's own path. */
  readonly rest: string;
}

export type Endpoint = Readonly<Record<string, (visit: Visit) => Promise<Response> | Response>>;

function bodyOf({ request }: Visit): Promise<string> {
  return readText(request, LIMITS.mesosBodyBytes, "a Mesos call");
}

async function write<Call extends WriteCall>(
  { service, state }: Visit,
  call: Call,
  payload: Payload<Call>,
): Promise<Response> {
  requireManaged(state);
  await applyCall(service, state.cluster.id, call, payload);
  return new Response(null, { status: call.endsWith("RESERVE_RESOURCES") ? 202 : 200 });
}

function isWrite(type: string): type is WriteCall {
  return Object.hasOwn(WRITE_CALLS, type);
}

function mediaTypes(header: string): string[] {
  return header.split(",").map((type) => type.replace(/;.*/, "").trim().toLowerCase());
}

function mediaRefusal({ headers }: Request): Response | undefined {
  const [sent, accepted] = [headers.get("content-type"), headers.get("accept") ?? "*/*"];
  if (!sent) return textReply(400, "Send the header Content-Type: application/json.");
  if (mediaTypes(sent).join() !== "application/json") {
    return textReply(415, "The Content-Type must be application/json.");
  }
  const takesJson = mediaTypes(accepted).some((type) => /^(\*|application)\/(\*|json)$/.test(type));
  return takesJson ? undefined : textReply(406, "The Accept header must allow application/json.");
}

async function operatorCall(visit: Visit): Promise<Response> {
  const refusal = mediaRefusal(visit.request);
  if (refusal) return refusal;
  const body = await jsonIn(await bodyOf(visit));
  const { type } = parseOrRefuse(message({ type: z.string() }), body);
  const member = type.toLowerCase();
  const read = READ_CALLS.get(type);
  if (read) return jsonReply({ type, [member]: read(visit.state) });
  if (isWrite(type)) {
    const call = parseOrRefuse(message({ [member]: WRITE_CALLS[type] }), body);
    return write(visit, type, call[member] as Payload<WriteCall>);
  }
  if (UNSERVED_CALLS.includes(type)) return textReply(501, `Apportion does not serve ${type}.`);
  throw new Refusal("invalid", `Mesos has no call ${JSON.stringify(type.slice(0, 100))}.`);
}

function formCall(call: "RESERVE_RESOURCES" | "UNRESERVE_RESOURCES"): Endpoint {
  return {
    async POST(visit) {
      const form = new URLSearchParams(await bodyOf(visit));
      const [agent, resources, source] = ["slaveId", "resources", "source"].map((name) =>
        form.get(name),
      );
      if (!agent || !resources)
        throw new Refusal("invalid", "Send slaveId and resources as form fields.");
      const payload = {
        agent_id: { value: agent },
        resources: await jsonIn(resources),
        source: await jsonIn(source ?? "[]"),
      };
      return write(visit, call, parseOrRefuse(WRITE_CALLS[call], payload));
    },
  };
}

const STATE: Endpoint = { GET: ({ state }) => jsonReply(olderState(state)) };

/** `quota/` is followed by a role. */
export const ENDPOINTS: ReadonlyMap<string, Endpoint> = new Map(
  Object.entries<Endpoint>({
    "api/v1": { POST: operatorCall },
    quota: {
      GET: ({ state }) => jsonReply(quotaStatus(state)),
      POST: async (visit) =>
        write(visit, "SET_QUOTA", {
          quota_request: parseOrRefuse(quotaRequest, await jsonIn(await bodyOf(visit))),
        }),
    },
    "quota/": { DELETE: (visit) => write(visit, "REMOVE_QUOTA", { role: visit.rest }) },
    weights: {
      GET: ({ state }) => jsonReply(weightInfos(state)),
      PUT: async (visit) =>
        write(visit, "UPDATE_WEIGHTS", {
          weight_infos: parseOrRefuse(weightsSchema, await jsonIn(await bodyOf(visit))),
        }),
    },
    reserve: formCall("RESERVE_RESOURCES"),
    unreserve: formCall("UNRESERVE_RESOURCES"),
    roles: { GET: ({ state }) => jsonReply(olderRoles(state)) },
    slaves: { GET: ({ state, query }) => jsonReply(olderSlaves(state, query.slave_id)) },
    health: { GET: () => new Response(null) },
    version: { GET: () => jsonReply({ version: MESOS_VERSION }) },
    state: STATE,
    "state.json": STATE,
  }),
);
