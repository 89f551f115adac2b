import { addAmounts } from "@/lib/model/amounts";
import type { Draw, TaskKey, TaskRecord, TaskSpec } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { type Charge, chargesOf } from "../charges";
import { taskAt } from "../read";
import type { Draft, NodeBook, WorkloadBook } from "../state";
import { postCharges, postIdleRise, postPorts, postToNode } from "./nodes";
import { openLineage, postToLineage } from "./roles";

function postDraw(draft: Draft, node: NodeBook, draw: Draw, sign: 1 | -1): void {
  const reservation = draft.reservations.edit(draw.reservation);
  reservation.used = addAmounts(reservation.used, draw.amounts, sign);
  for (const [resource, amount] of Object.entries(draw.amounts)) {
    postIdleRise(draft, node, reservation.record.role, resource, -sign * amount);
    postToNode(draft, node, resource, (account) => {
      account.drawn += sign * amount;
    });
  }
}

/**
 * Books tasks of one workload and one spec. Each reaches its node's book at once. The books of the
 * roles take them all together, on `close`, which is what makes a large workload quick to book.
 * This records, and never refuses: placement does the asking.
 */
export class TaskWriter {
  private readonly book: WorkloadBook;
  private readonly charges: readonly Charge[];
  private readonly holdsPorts: boolean;
  private pending = 0;
  private running = 0;
  private guests = 0;

  constructor(
    private readonly draft: Draft,
    readonly workload: string,
    readonly spec: TaskSpec,
  ) {
    this.book = draft.workloads.edit(workload);
    this.charges = chargesOf(spec, false);
    this.holdsPorts = spec.ports.length > 0;
  }

  /** Adds a task or replaces its record. */
  write(task: TaskRecord): void {
    const { slots } = this.book;
    const old = slots[task.index];
    if (old?.spec === this.spec) this.post(old, -1);
    else if (old) eraseTask(this.draft, old);
    while (slots.length < task.index) slots.push(undefined);
    slots[task.index] = task;
    this.post(task, 1);
  }

  /** `write`, for one of its pending tasks that starts on a node already open for writing. */
  start(task: TaskRecord, node: NodeBook): void {
    this.pending--;
    this.book.slots[task.index] = task;
    this.postOn(node, task, 1);
  }

  erase(task: TaskRecord): void {
    const { slots } = this.book;
    this.post(task, -1);
    slots[task.index] = undefined;
    while (slots.length > 0 && slots.at(-1) === undefined) slots.pop();
  }

  close(): void {
    const { draft, spec, pending, running, guests } = this;
    // As after a move, which is nothing to a role.
    if (pending === 0 && running === 0 && guests === 0) return;
    this.book.pending += pending;
    this.book.running += running;
    openLineage(draft, spec.role).forEach((role, height) => {
      role.pending += pending;
      role.running += running;
      if (height === 0) role.ownRunning += running;
    });
    const asGuest = chargesOf(spec, true);
    this.charges.forEach((full, at) => {
      const guest = asGuest[at] as Charge;
      const requested = (running - guests) * full.request + guests * guest.request;
      postToLineage(draft, spec.role, full.resource, (account, own) => {
        account.waiting += pending * full.request;
        account.requested += requested;
        account.limits += (running - guests) * full.limit + guests * guest.limit;
        account.capped += running * full.capped;
        if (own) account.ownRequested += requested;
      });
    });
  }

  private post(task: TaskRecord, sign: 1 | -1): void {
    if (task.node === null) this.pending += sign;
    else this.postOn(this.draft.nodes.edit(task.node), task, sign);
  }

  private postOn(node: NodeBook, task: TaskRecord, sign: 1 | -1): void {
    const { draft, spec } = this;
    this.running += sign;
    if (task.guest) this.guests += sign;
    if (sign === 1) node.tasks.add(task);
    else node.tasks.delete(task);
    postCharges(draft, node, task.guest ? chargesOf(spec, true) : this.charges, sign);
    if (this.holdsPorts) postPorts(node, spec.ports, sign);
    if (task.draws.length > 0) task.draws.forEach((draw) => postDraw(draft, node, draw, sign));
  }
}

export function writeTask(draft: Draft, task: TaskRecord): void {
  const writer = new TaskWriter(draft, task.workload, task.spec);
  writer.write(task);
  writer.close();
}

/** Quickest when the tasks of a workload come together. */
export function* writeTasks(draft: Draft, tasks: Iterable<TaskRecord>): Steps<void> {
  let writer: TaskWriter | undefined;
  yield* pace(tasks, (task) => {
    if (writer?.spec !== task.spec || writer.workload !== task.workload) {
      writer?.close();
      writer = new TaskWriter(draft, task.workload, task.spec);
    }
    writer.write(task);
  });
  writer?.close();
}

export function eraseTask(draft: Draft, key: TaskKey): void {
  const task = taskAt(draft, key);
  if (!task) return;
  const writer = new TaskWriter(draft, key.workload, task.spec);
  writer.erase(task);
  writer.close();
}
