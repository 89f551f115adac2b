import type { CommandOf } from "@/lib/model/commands";
import { withoutUnset } from "@/lib/model/equal";
import { LIMITS } from "@/lib/model/limits";
import { DEFAULT_NODE_PORTS } from "@/lib/model/ports";
import { runsNothing } from "@/lib/model/records";
import { PODS_PER_NODE } from "@/lib/model/reported";
import type { Steps } from "@/lib/model/steps";
import { eraseNode, writeNode } from "../books/nodes";
import { eraseReservation } from "../books/reservations";
import { nodeTypeOf } from "../read";
import { clearNode } from "./bound-tasks";
import { type Editing, nodeNamed, requireAtMost } from "./edit";

export function putNode({ draft }: Editing, command: CommandOf<"putNode">): void {
  const { name, faultDomain, upgradeDomain, nodeType, os, taints } = command;
  const type = nodeTypeOf(draft, nodeType);
  const pods = draft.cluster.settings.countsPods && PODS_PER_NODE;
  const labels = { ...type?.labels, ...command.labels };
  requireAtMost(Object.keys(labels).length, LIMITS.labels, "labels on a node", "labels");
  writeNode(
    draft,
    withoutUnset({
      name,
      agentId: command.agentId ?? name,
      state: draft.nodes.get(name)?.record.state ?? "active",
      gracePeriod: draft.nodes.get(name)?.record.gracePeriod,
      capacity: { ...pods, ...type?.capacity, ...command.capacity },
      machine: { ...type?.machine, ...command.machine },
      ports: command.ports ?? DEFAULT_NODE_PORTS,
      labels,
      faultDomain,
      upgradeDomain,
      nodeType,
      os,
      taints: taints?.length ? taints.map(withoutUnset) : undefined,
    }),
  );
}

export function labelNode({ draft }: Editing, command: CommandOf<"labelNode">): void {
  const { record } = nodeNamed(draft, command.node);
  const kept = Object.entries(record.labels).filter(([key]) => !command.remove?.includes(key));
  const labels = { ...Object.fromEntries(kept), ...command.set };
  requireAtMost(Object.keys(labels).length, LIMITS.labels, "labels on a node", "set");
  writeNode(draft, { ...record, labels });
}

export function* setNodeState(editing: Editing, command: CommandOf<"setNodeState">): Steps<void> {
  const { draft } = editing;
  const { record, tasks } = nodeNamed(draft, command.node);
  if (runsNothing(command.state)) yield* clearNode(editing, [...tasks]);
  const gracePeriod = command.state === "drained" ? command.gracePeriod : undefined;
  writeNode(draft, withoutUnset({ ...record, state: command.state, gracePeriod }));
}

export function* removeNode(editing: Editing, command: CommandOf<"removeNode">): Steps<void> {
  const { draft } = editing;
  const { tasks, reservations } = nodeNamed(draft, command.node);
  yield* clearNode(editing, [...tasks]);
  for (const id of reservations) eraseReservation(draft, id);
  eraseNode(draft, command.node);
}
