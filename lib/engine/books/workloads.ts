import { addAmounts } from "@/lib/model/amounts";
import { mergePorts, subtractPorts } from "@/lib/model/ports";
import type { Draw, TaskKey, TaskRecord, WorkloadRecord } from "@/lib/model/records";
import { chargesOf } from "../charges";
import type { Draft, NodeBook, WorkloadBook } from "../state";
import { postIdle, postToNode } from "./nodes";
import { openLineage, postToLineage, referToRole } from "./roles";

function postPending(draft: Draft, { spec }: TaskRecord, sign: 1 | -1): void {
  for (const role of openLineage(draft, spec.role)) role.pending += sign;
  for (const { resource, request } of chargesOf(spec, false)) {
    postToLineage(draft, spec.role, resource, (account) => {
      account.waiting += sign * request;
    });
  }
}

function postDraw(draft: Draft, node: NodeBook, draw: Draw, sign: 1 | -1): void {
  const reservation = draft.reservations.edit(draw.reservation);
  postIdle(draft, node, reservation, -1);
  reservation.used = addAmounts(reservation.used, draw.amounts, sign);
  postIdle(draft, node, reservation, 1);
  for (const [resource, amount] of Object.entries(draw.amounts)) {
    postToNode(draft, node, resource, (account) => {
      account.drawn += sign * amount;
    });
  }
}

function postRunning(draft: Draft, task: TaskRecord, node: NodeBook, sign: 1 | -1): void {
  const { role: path, ports } = task.spec;
  if (sign === 1) node.tasks.add(task);
  else node.tasks.delete(task);
  if (ports.length > 0) {
    node.usedPorts = (sign === 1 ? mergePorts : subtractPorts)(node.usedPorts, ports);
  }
  for (const role of openLineage(draft, path)) {
    role.running += sign;
    if (role.path === path) role.ownRunning += sign;
  }
  for (const { resource, request, limit, capped } of chargesOf(task.spec, task.guest)) {
    postToNode(draft, node, resource, (account) => {
      account.requested += sign * request;
      account.limits += sign * limit;
      account.capped += sign * capped;
    });
    postToLineage(draft, path, resource, (account, own) => {
      account.requested += sign * request;
      account.limits += sign * limit;
      account.capped += sign * capped;
      if (own) account.ownRequested += sign * request;
    });
  }
  for (const draw of task.draws) postDraw(draft, node, draw, sign);
}

function post(draft: Draft, workload: WorkloadBook, task: TaskRecord, sign: 1 | -1): void {
  if (task.node === null) {
    workload.pending += sign;
    postPending(draft, task, sign);
  } else {
    workload.running += sign;
    postRunning(draft, task, draft.nodes.edit(task.node), sign);
  }
}

/** Adds a task or replaces its record. This records, and never refuses: placement does the asking. */
export function writeTask(draft: Draft, task: TaskRecord): void {
  const workload = draft.workloads.edit(task.workload);
  const old = workload.slots[task.index];
  if (old) post(draft, workload, old, -1);
  while (workload.slots.length < task.index) workload.slots.push(undefined);
  workload.slots[task.index] = task;
  post(draft, workload, task, 1);
}

export function eraseTask(draft: Draft, { workload: name, index }: TaskKey): void {
  if (!draft.workloads.get(name)?.slots[index]) return;
  const workload = draft.workloads.edit(name);
  const { slots } = workload;
  post(draft, workload, slots[index] as TaskRecord, -1);
  slots[index] = undefined;
  while (slots.length > 0 && slots.at(-1) === undefined) slots.pop();
}

/** Adds a workload or replaces its record, leaving its tasks as they are. */
export function writeWorkload(draft: Draft, record: WorkloadRecord): void {
  const old = draft.workloads.get(record.name)?.record;
  if (old) {
    referToRole(draft, old.role, -1);
    draft.workloads.edit(record.name).record = record;
  } else {
    draft.workloads.set(record.name, { record, slots: [], running: 0, pending: 0 });
  }
  referToRole(draft, record.role, 1);
}

/** The workload must have no tasks left. */
export function eraseWorkload(draft: Draft, name: string): void {
  referToRole(draft, draft.workloads.edit(name).record.role, -1);
  draft.workloads.delete(name);
}
