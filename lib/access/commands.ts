/** Which commands a caller may send, judged before the engine has looked at them. */
import { noSuch } from "@/lib/engine/commands/edit";
import { isActive, resourceNames } from "@/lib/engine/read";
import type { ClusterState, NodeBook } from "@/lib/engine/state";
import { stackOf } from "@/lib/model/claims";
import type { Command, CommandOf } from "@/lib/model/commands";
import { holdingBeyond, holdsNothing } from "@/lib/model/holdings";
import type { Claim } from "@/lib/model/records";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { STANDARD_RESOURCES } from "@/lib/model/resources";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { covers, mayName } from "@/lib/model/sight";
import { pace, type Steps } from "@/lib/model/steps";
import { type Access, mayDivide, requireNeed } from "./access";

function forOperators(what: string, field?: string): never {
  throw new Refusal("forbidden", `Only an operator may ${what}.`, { field });
}

export function requireLead({ leads }: Access, role: string, field: string = "role"): void {
  if (!covers(leads, role))
    throw new Refusal("forbidden", `You are not a lead of ${role}.`, { field });
}

export function requireBelow(access: Access, role: string): void {
  requireLead(access, role);
  if (mayDivide(access, role)) return;
  const message = `A lead sets the quotas and weights of the roles below ${role}, not its own. Ask for more on its page.`;
  throw new Refusal("forbidden", message, { field: "role" });
}

/** What is out of sight is refused in the engine's words for what does not exist. */
function ownWorkload(
  access: Access,
  { workload }: { workload: string },
  state: ClusterState,
): void {
  const role = state.workloads.get(workload)?.record.role;
  if (role === undefined) return;
  if (!covers(access.sight, role)) throw noSuch("workload", workload, "workload");
  requireLead(access, role, "workload");
}

/** Room on a node that is not active counts against no limit yet, so it could be reserved without end. */
function ownClaims(
  access: Access,
  claims: readonly Pick<Claim, "role" | "kind">[],
  grownOn?: NodeBook,
): void {
  for (const { role, kind } of claims) {
    requireLead(access, role);
    if (kind === "static") forOperators("make or change a static reservation", "kind");
  }
  if (grownOn && !isActive(grownOn))
    forOperators(`reserve on a node that is ${grownOn.record.state}`, "node");
}

function ownReservation(
  access: Access,
  command: CommandOf<"updateReservation" | "unreserve">,
  state: ClusterState,
): void {
  const record = state.reservations.get(command.id)?.record;
  // A reservation that the same batch makes has no id yet that a caller could know.
  if (!record || !mayName(access.sight, record.role)) throw noSuch("reservation", command.id, "id");
  if (command.type === "unreserve")
    return ownClaims(access, stackOf(record).slice(-(command.levels ?? 1)));
  const {
    role = record.role,
    resources = record.resources,
    expiresAt = record.expiresAt,
  } = command;
  const grows =
    role !== record.role ||
    !holdsNothing(holdingBeyond({ resources, ports: [] }, record)) ||
    (expiresAt ?? Infinity) > (record.expiresAt ?? Infinity);
  const claims = [...(grows ? stackOf(record) : [record]), { ...record, role }];
  ownClaims(access, claims, grows ? state.nodes.get(record.node) : undefined);
}

/** A cluster has room for only so many names, which one team must not use up. */
function knownResources(state: ClusterState, ...amounts: (object | undefined)[]): void {
  const custom = amounts
    .flatMap((some) => Object.keys(some ?? {}))
    .filter((name) => !STANDARD_RESOURCES.includes(name));
  const known = custom.length > 0 ? resourceNames(state) : [];
  const unknown = custom.find((name) => !known.includes(name));
  if (unknown !== undefined)
    forOperators(`bring in "${unknown}", a resource that this cluster does not have`);
}

type Rule<Type extends Command["type"]> = (
  access: Access,
  command: CommandOf<Type>,
  state: ClusterState,
) => void;

const nodes = (): never => forOperators("change nodes");

/** For a lead. An operator may send any. */
const RULES: { [Type in Command["type"]]: Rule<Type> } = {
  putNode: nodes,
  putNodeType: nodes,
  removeNodeType: nodes,
  labelNode: nodes,
  setNodeState: nodes,
  removeNode: nodes,
  updateSettings: () => forOperators("change the settings"),
  rebalance: () => forOperators("rebalance"),
  setRequestRules: () => forOperators("set the rules for requests"),
  setQuota(access, { role, force, guarantee, limit }, state) {
    requireBelow(access, role);
    knownResources(state, guarantee, limit);
    if (force) forOperators("force a quota", "force");
  },
  setWeight: (access, { role }) => requireBelow(access, role),
  reserve(access, { node, role, kind = "dynamic", refines = [] }, state) {
    ownClaims(access, [{ role, kind }], state.nodes.get(node));
    for (const claim of refines.slice(-1)) requireLead(access, claim.role, "refines");
  },
  updateReservation: ownReservation,
  unreserve: ownReservation,
  putWorkload(access, { name, role = DEFAULT_ROLE, node, ...size }, state) {
    requireLead(access, role);
    if (node !== undefined)
      forOperators("record work as running on a node, past every check", "node");
    const old = state.workloads.get(name)?.record.role ?? role;
    if (!covers(access.sight, old))
      throw new Refusal("already-exists", "That name is taken.", { field: "name" });
    requireLead(access, old, "name");
    const parts = [size, ...(size.containers ?? [])];
    knownResources(
      state,
      size.primaryRequests,
      ...parts.flatMap(({ requests, limits }) => [requests, limits]),
    );
  },
  scaleWorkload: ownWorkload,
  setUpgrading: ownWorkload,
  removeWorkload: ownWorkload,
  finishTask: ownWorkload,
  moveTask: ownWorkload,
};

/**
 * Each is judged on the state before the batch. That is enough, since whatever an earlier command
 * of the batch has made or changed is the caller's own.
 */
export function* authorizeCommands(
  access: Access,
  state: ClusterState,
  commands: readonly Command[],
): Steps<void> {
  if (requireNeed(access, "lead").isOperator) return;
  yield* pace(commands.entries(), ([at, command]) => {
    try {
      (RULES[command.type] as Rule<Command["type"]>)(access, command, state);
    } catch (error) {
      throw isRefusal(error)
        ? new Refusal(error.code, error.message, { command: at, ...error.place })
        : error;
    }
  });
}
