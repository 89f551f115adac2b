/** What is in a task's way on one node, in words. */
import { amountOf } from "@/lib/model/amounts";
import { describeAmounts, listed } from "@/lib/model/format";
import { describePorts, intersectPorts, portsOverlap, subtractPorts } from "@/lib/model/ports";
import type { TaskRecord } from "@/lib/model/records";
import type { Sight } from "@/lib/model/sight";
import { formatTaint } from "@/lib/model/taints";
import { barringTaints } from "../eligibility";
import { reservationName, workloadName } from "../names";
import { mayUse, portsFit } from "../placement/fit";
import { idleOf, reservationsOn } from "../read";
import type { ClusterState, NodeBook, ReservationBook } from "../state";
import type { Verdict } from "./examiner";

/** Those that it may not use, and that keep idle something that it lacks there. */
export function reservationsInTheWay(
  state: ClusterState,
  { spec }: TaskRecord,
  { node, lacks }: Verdict,
): ReservationBook[] {
  return reservationsOn(state, node).filter(
    (one) =>
      !mayUse(spec, one.record) &&
      (portsOverlap(one.record.ports, spec.ports) ||
        Object.keys(lacks).some((resource) => amountOf(idleOf(one), resource) > 0)),
  );
}

/** "port 80 is held by web". Undefined if its ports are free there. */
export function describePortClash(
  state: ClusterState,
  { spec }: TaskRecord,
  node: NodeBook,
  sight: Sight,
): string | undefined {
  if (portsFit(state, node, spec)) return undefined;
  const holders = [
    ...[...node.tasks].map((task) => ({ name: workloadName(sight, task), ports: task.spec.ports })),
    ...reservationsOn(state, node)
      .filter(({ record }) => !mayUse(spec, record))
      .map(({ record }) => ({
        name: reservationName(sight, record),
        ports: record.ports,
      })),
  ];
  const holder = holders.find(({ ports }) => portsOverlap(ports, spec.ports));
  return holder
    ? `${describePorts(intersectPorts(spec.ports, holder.ports))} held by ${holder.name}`
    : `${describePorts(spec.ports)} outside the reservations that it accepts`;
}

/** Completes "The node …". */
export function describeMiss(
  state: ClusterState,
  task: TaskRecord,
  { node, failed, lacks }: Verdict,
  sight: Sight,
): string {
  const { spec } = task;
  switch (failed) {
    case undefined:
      return "has room";
    case "state":
      return `is ${node.record.state}`;
    case "pinned":
      return "is not the node that the task is for";
    case "constraint":
      return "does not meet the constraint";
    case "taint":
      return `has the taint ${listed(barringTaints(spec, node.record).map(formatTaint))}`;
    case "pool":
      return "has no reservation that it accepts";
    case "ports":
      return `does not offer ${describePorts(subtractPorts(spec.ports, node.record.ports))}`;
    case "apart":
      return "is too close to another replica";
    case "size":
    case "room":
    case "port-taken": {
      const clash = describePortClash(state, task, node, sight);
      const short = failed === "port-taken" ? [] : [`is short of ${describeAmounts(lacks)}`];
      return [...short, ...(clash ? [`has ${clash}`] : [])].join(", and ");
    }
  }
}
