import type { Plan } from "@/lib/engine/decide";
import { type AuditEntry, type Edit, tasksIn } from "@/lib/model/audit";
import type { Command, CommandInput } from "@/lib/model/commands";
import { counted, listed } from "@/lib/model/format";
import { resourceNoun } from "@/lib/model/resources";

/** Of a large batch's commands and edits, so many are kept, and so much JSON of each. */
const KEPT = 200;
const KEPT_CHARACTERS = 128 * 1024;
const NAMED = 3;

function describeCommand(command: Command): string {
  switch (command.type) {
    case "putNode":
      return `Put node ${command.name}`;
    case "putNodeType":
      return `Put node type ${command.name}`;
    case "removeNodeType":
      return `Removed node type ${command.nodeType}`;
    case "labelNode":
      return `Labelled node ${command.node}`;
    case "setNodeState":
      return `Marked node ${command.node} ${command.state}`;
    case "removeNode":
      return `Removed node ${command.node}`;
    case "setQuota":
      return `${(command.guarantee ?? command.limit) ? "Set" : "Removed"} the quota of ${command.role}`;
    case "setWeight":
      return `Set the weight of ${command.role} to ${command.weight ?? 1}`;
    case "setRequestRules":
      return `Set the request rules of ${command.role}`;
    case "reserve":
      return `Reserved on ${command.node} for ${command.role}`;
    case "updateReservation":
      return `Changed reservation ${command.id}`;
    case "unreserve":
      return `Released ${(command.resources ?? command.ports) ? "part of " : ""}reservation ${command.id}`;
    case "putWorkload":
      return `Put workload ${command.name}`;
    case "scaleWorkload":
      return `Scaled ${command.workload} to ${command.replicas}`;
    case "setUpgrading":
      return `Marked ${command.workload} as ${command.upgrading ? "" : "no longer "}upgrading`;
    case "removeWorkload":
      return `Removed workload ${command.workload}`;
    case "finishTask":
      return `Finished task ${command.index} of ${command.workload}`;
    case "moveTask":
      return `Moved task ${command.index} of ${command.workload} to ${command.node}`;
    case "updateSettings":
      return "Changed the settings";
    case "rebalance":
      return `${command.goal === "balance" ? "Balanced" : "Defragmented"} ${listed(command.resources?.map(resourceNoun) ?? ["the cluster"])}`;
  }
}

export function describeBatch(commands: readonly Command[]): string {
  const more = commands.length > NAMED ? [counted(commands.length - NAMED, "more command")] : [];
  return [...commands.slice(0, NAMED).map(describeCommand), ...more].join("; ") || "No commands";
}

export function describeExpiry(edits: readonly Edit[]): string {
  const lapsed = edits.map(({ kind, key }) =>
    kind === "role" ? `the quota of ${key}` : `reservation ${key}`,
  );
  const more = lapsed.length > NAMED ? [counted(lapsed.length - NAMED, "other")] : [];
  return `Lapsed: ${listed([...lapsed.slice(0, NAMED), ...more])}`;
}

export function firstFew<Item>(items: readonly Item[]): Item[] {
  let room = KEPT_CHARACTERS;
  return items
    .slice(0, KEPT)
    .filter((item) => room >= 0 && (room -= JSON.stringify(item).length) >= 0);
}

export function auditDetail(
  { effects }: Plan,
  inputs: readonly CommandInput[],
  edits: readonly Edit[],
): AuditEntry["detail"] {
  return {
    commands: firstFew(inputs),
    commandCount: inputs.length,
    edits: firstFew(edits),
    editCount: edits.length,
    tasks: {
      started: tasksIn(effects.started),
      stopped: tasksIn(effects.stopped),
      moved: tasksIn(effects.moved),
    },
  };
}
