import { addAmounts, type Amounts, isNothing } from "@/lib/model/amounts";
import { counted, describeAmounts, formatDuration, formatNumber } from "@/lib/model/format";
import { describeHolding } from "@/lib/model/holdings";
import { EVERY_NODE, type TaskSpec } from "@/lib/model/records";
import { HOUR } from "@/lib/model/spans";
import { tasksOf } from "../read";
import type { ClusterState, ReservationBook, WorkloadBook } from "../state";
import type { Finding } from "./finding";

function describeWaiting(workload: WorkloadBook): string {
  const { record, running, pending } = workload;
  const counts = new Map<TaskSpec, number>();
  for (const { node, spec } of tasksOf(workload)) {
    if (node === null) counts.set(spec, (counts.get(spec) ?? 0) + 1);
  }
  let asked: Amounts = {};
  counts.forEach((count, spec) => (asked = addAmounts(asked, spec.requests, count)));
  const tasks =
    running === 0
      ? counted(pending, "task")
      : `${formatNumber(pending)} of its ${counted(running + pending, "task")}`;
  const needs = isNothing(asked)
    ? ""
    : `, for ${describeAmounts(asked)}${pending > 1 ? " in all" : ""}`;
  return `${record.name} (${record.role}) has ${tasks} waiting${needs}.`;
}

export function waitingFinding(workload: WorkloadBook): Finding {
  return {
    kind: "work-pending",
    subject: { kind: "workload", name: workload.record.name },
    extent: workload.pending,
    describe: () => describeWaiting(workload),
  };
}

/** It has no pending task either, so nothing else would show that it does not run. */
export function isNowhere({ record, running, pending }: WorkloadBook): boolean {
  return record.replicas === EVERY_NODE && running + pending === 0;
}

export function nowhereFinding({ record: { name, role, constraint } }: WorkloadBook): Finding {
  const meeting = constraint === undefined ? "" : ` that meets ${constraint}`;
  return {
    kind: "no-eligible-node",
    subject: { kind: "workload", name },
    extent: 0,
    describe: () =>
      `${name} (${role}) is meant for every node${meeting}, but no active node is open to it.`,
  };
}

export function reservationFindings(
  state: ClusterState,
  { record }: ReservationBook,
  now: number,
): Finding[] {
  const idleFor = now - (record.idleSince ?? Infinity);
  if (idleFor < state.cluster.settings.idleReservationHours * HOUR) return [];
  const describe = (): string =>
    `Reservation ${record.id} has kept ${describeHolding(record)} on ${record.node} idle for ${formatDuration(idleFor)}; no task of ${record.role} has used it in that time.`;
  const subject = { kind: "reservation", name: record.id } as const;
  return [{ kind: "reservation-idle", subject, extent: -(record.idleSince ?? now), describe }];
}
