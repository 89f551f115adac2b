/** Each of the operator API's writes, as a batch of our commands. */
import type { Access } from "@/lib/access/access";
import { requireBelow } from "@/lib/access/commands";
import { decide } from "@/lib/engine/decide";
import type { ClusterState } from "@/lib/engine/state";
import type { Payload, WriteCall } from "@/lib/formats/mesos/calls";
import { type Amounts, publicAmounts } from "@/lib/model/amounts";
import type { CommandInput } from "@/lib/model/commands";
import type { Caller } from "@/lib/model/grants";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { quotaOf } from "@/lib/views/mesos/roles";
import { describeBatch } from "../audit";
import { parseCommands } from "../changes";
import type { Service } from "../service";
import { agentWithId, reserveResources, unreserveResources } from "./reservations";

interface Translation {
  readonly commands: readonly CommandInput[];
  /** A batch that must be acceptable too, and is not applied. */
  readonly trial?: readonly CommandInput[];
}

function invalid(message: string): Refusal {
  return new Refusal("invalid", message);
}

function setQuota(
  state: ClusterState,
  { quota_request: request }: Payload<"SET_QUOTA">,
  access: Access,
): Translation {
  const { role, force, guarantee: resources } = request;
  requireBelow(access, role);
  if (resources.length === 0) throw invalid('A quota needs a "guarantee".');
  if (
    resources.some(
      ({ type, stack, extras }) => type !== "SCALAR" || stack.length + extras.length > 0,
    )
  ) {
    throw invalid("A quota holds only plain, unreserved scalars.");
  }
  if (new Set(resources.map(({ name }) => name)).size < resources.length) {
    throw invalid("A quota may name each resource only once.");
  }
  if (quotaOf(state.roles.get(role))) {
    throw invalid(`${role} already has a quota. Remove it first, or use UPDATE_QUOTA.`);
  }
  const guarantee = publicAmounts(
    Object.assign({}, ...resources.map((one) => one.resources)) as Amounts,
  );
  // Mesos checks the guarantee against the capacity, but not the limit against what is consumed.
  return {
    commands: [
      { type: "setQuota", role, guarantee, limit: guarantee, force: access.isOperator || force },
    ],
    trial: force ? undefined : [{ type: "setQuota", role, guarantee }],
  };
}

const TRANSLATIONS: {
  [Call in WriteCall]: (state: ClusterState, payload: Payload<Call>, access: Access) => Translation;
} = {
  RESERVE_RESOURCES: (state, payload, access) => ({
    commands: reserveResources(state, payload, access),
  }),
  UNRESERVE_RESOURCES: (state, payload, access) => ({
    commands: unreserveResources(state, payload, access),
  }),
  SET_QUOTA: setQuota,
  UPDATE_QUOTA: (_state, { force, quota_configs: configs }) => ({
    commands: configs.map(({ role, guarantees, limits }) => ({
      type: "setQuota",
      role,
      guarantee: guarantees,
      limit: limits,
      force,
    })),
  }),
  REMOVE_QUOTA: (state, { role }, access) => {
    requireBelow(access, role);
    if (!quotaOf(state.roles.get(role)))
      throw invalid(`${JSON.stringify(role.slice(0, 300))} has no quota.`);
    return { commands: [{ type: "setQuota", role }] };
  },
  UPDATE_WEIGHTS: (_state, { weight_infos: weights }) => ({
    commands: weights.map((weight) => ({ type: "setWeight", ...weight })),
  }),
  DEACTIVATE_AGENT: (state, payload) => {
    const { name, state: now } = agentWithId(state, payload.agent_id).record;
    return {
      commands: now === "active" ? [{ type: "setNodeState", node: name, state: "cordoned" }] : [],
    };
  },
  DRAIN_AGENT: (state, { agent_id: id, mark_gone: isGone, max_grace_period: gracePeriod }) => {
    const node = agentWithId(state, id).record.name;
    return {
      commands: [
        isGone
          ? { type: "removeNode", node }
          : { type: "setNodeState", node, state: "drained", gracePeriod },
      ],
    };
  },
  REACTIVATE_AGENT: (state, payload) => {
    const { name, state: now } = agentWithId(state, payload.agent_id).record;
    if (now === "active" || now === "down") throw invalid(`${name} is ${now}, not deactivated.`);
    return { commands: [{ type: "setNodeState", node: name, state: "active" }] };
  },
};

/** As Mesos does of a caller who has signed in. */
function requireOwnPrincipal(
  { kind, name }: Caller,
  resources: Payload<"RESERVE_RESOURCES">["resources"],
): void {
  const isForeign = ({ stack }: (typeof resources)[number]): boolean =>
    stack.length > 0 && stack.at(-1)?.principal !== name;
  if (kind === "trusted" || !resources.some(isForeign)) return;
  throw invalid(
    `A reservation's principal must be the caller's own, which is ${JSON.stringify(name)}.`,
  );
}

export async function applyCall<Call extends WriteCall>(
  service: Service,
  cluster: string,
  call: Call,
  payload: Payload<Call>,
): Promise<void> {
  const access = service.require(cluster, call.endsWith("_AGENT") ? "operator" : "lead");
  if (call === "RESERVE_RESOURCES")
    requireOwnPrincipal(service.caller, (payload as Payload<"RESERVE_RESOURCES">).resources);
  const written = service.write({
    cluster,
    reason: `Mesos call ${call}`,
    *prepare(state) {
      const { commands: inputs, trial } = TRANSLATIONS[call](state, payload, access);
      const commands = yield* parseCommands(inputs);
      return {
        intent: commands,
        commands,
        inputs,
        summary: describeBatch(commands),
        *decide(now, sight) {
          if (trial) yield* decide(state, yield* parseCommands(trial), now);
          return yield* decide(state, commands, now, sight);
        },
        replyWith: () => undefined,
      };
    },
  });
  await written.catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    // The caller never saw our commands, so their place would mean nothing.
    const isBadRequest =
      error.code === "too-large" || (call === "UPDATE_QUOTA" && error.status === 409);
    throw new Refusal(isBadRequest ? "invalid" : error.code, error.message);
  });
}
