import type { Command, CommandOf } from "@/lib/model/commands";
import { withoutUnset } from "@/lib/model/equal";
import { LIMITS } from "@/lib/model/limits";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { ROOT_ROLE } from "@/lib/model/role-path";
import type { Steps } from "@/lib/model/steps";
import { deriveAlike } from "../capacity";
import { resourceNames } from "../read";
import { rebalance } from "../rebalance/command";
import type { Draft } from "../state";
import { startDaemons } from "./bound-tasks";
import { type Editing, refreshCapacities, requireAtMost } from "./edit";
import { coverChangedNodes } from "./every-node";
import { moveTask } from "./move-task";
import { putNodeType, removeNodeType } from "./node-types";
import { labelNode, putNode, removeNode, setNodeState } from "./nodes";
import { checkQuotaClaims } from "./quota-checks";
import { reserve, unreserve, updateReservation } from "./reservations";
import { setQuota, setRequestRules, setWeight } from "./roles";
import { finishTask, putWorkload, removeWorkload, scaleWorkload, setUpgrading } from "./workloads";

function updateSettings(editing: Editing, command: CommandOf<"updateSettings">): void {
  const { cluster } = editing.draft;
  const settings = { ...cluster.settings, ...withoutUnset(command.settings) };
  editing.draft.cluster = { ...cluster, settings };
  editing.capacitiesAreStale ||= !deriveAlike(cluster.settings, settings);
}

type Handler<Type extends Command["type"]> = (
  editing: Editing,
  command: CommandOf<Type>,
) => Steps<void> | void;

const HANDLERS: { [Type in Command["type"]]: Handler<Type> } = {
  putNode,
  putNodeType,
  removeNodeType,
  labelNode,
  setNodeState,
  removeNode,
  setQuota,
  setWeight,
  setRequestRules,
  reserve,
  updateReservation,
  unreserve,
  putWorkload,
  scaleWorkload,
  setUpgrading,
  removeWorkload,
  finishTask,
  moveTask,
  updateSettings,
  rebalance,
};

const CHANGES_ELIGIBLE_NODES: readonly Command["type"][] = [
  "putNode",
  "putNodeType",
  "labelNode",
  "setNodeState",
  "removeNode",
];

/** Past this, doubles stop holding every integer, and the books would no longer be exact. */
function requireExact(total: number, resource: string): void {
  if (total <= Number.MAX_SAFE_INTEGER) return;
  const message = `The cluster's total ${resourceNoun(resource)} would be too large to count exactly.`;
  throw new Refusal("too-large", message);
}

function requireFewResources(count: number): void {
  requireAtMost(count, LIMITS.resourceNames, "resources in a cluster");
}

/** Cheap enough to follow every command. */
export function requireWithinLimits(draft: Draft): void {
  requireAtMost(draft.nodes.size, LIMITS.nodes, "nodes in a cluster");
  requireAtMost(draft.workloads.size, LIMITS.workloads, "workloads in a cluster");
  requireAtMost(draft.reservations.size, LIMITS.reservations, "reservations in a cluster");
  requireAtMost(draft.roles.size - 1, LIMITS.roles, "roles in a cluster");
  const accounts = draft.roles.get(ROOT_ROLE)?.accounts;
  requireFewResources(Math.max(draft.room.size, accounts?.size ?? 0));
  draft.room.forEach((room, name) => requireExact(Math.max(room.capacity, room.reserved), name));
  accounts?.forEach((account, name) => {
    requireExact(account.requested + account.waiting + account.idleReserved, name);
    requireExact(Math.max(account.limits, account.owedToChildren), name);
  });
}

/** Applies a whole batch, placing nothing. A refusal says which command it is about. */
export function* applyCommands(editing: Editing, commands: readonly Command[]): Steps<void> {
  const { draft } = editing;
  try {
    for (const [position, command] of commands.entries()) {
      editing.command = position;
      const handle = HANDLERS[command.type] as Handler<Command["type"]>;
      yield* handle(editing, command) ?? [];
      requireWithinLimits(draft);
      yield;
    }
    yield* refreshCapacities(editing);
    // Nodes and work may each name few resources, and yet too many between them.
    const named = draft.room.size + (draft.roles.get(ROOT_ROLE)?.accounts.size ?? 0);
    if (named > LIMITS.resourceNames) requireFewResources(resourceNames(draft).length);
    if (commands.some(({ type }) => CHANGES_ELIGIBLE_NODES.includes(type))) {
      yield* startDaemons(editing);
      yield* coverChangedNodes(editing);
    }
  } catch (error) {
    if (!isRefusal(error)) throw error;
    throw new Refusal(error.code, error.message, { command: editing.command, ...error.place });
  }
  checkQuotaClaims(editing);
}
