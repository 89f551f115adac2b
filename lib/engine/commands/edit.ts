/** What every command handler works with. */
import { formatNumber } from "@/lib/model/format";
import type { TaskKey, TaskRecord, TaskSpec } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import type { Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import { rederiveCapacities } from "../books/nodes";
import type { Rebalancing } from "../rebalance/shift";
import type { ClusterState, Draft, NodeBook, ReservationBook, WorkloadBook } from "../state";
import type { ProcessRoster } from "./processes";

/** A `setQuota` that was not forced, to be judged once the whole batch is in. */
export interface QuotaClaim {
  readonly command: number;
  /** What the role had consumed when the command ran. */
  readonly consumed: ReadonlyMap<string, number>;
}

/** One batch, being applied to a draft. */
export interface Editing {
  readonly base: ClusterState;
  readonly draft: Draft;
  readonly processes: ProcessRoster;
  readonly now: number;
  /** Whose names a refusal may give. */
  readonly sight: Sight;
  /** The position of the command in hand. */
  command: number;
  /** The settings have changed. Capacities follow once, after the batch, however often they do. */
  capacitiesAreStale: boolean;
  readonly quotaClaims: Map<string, QuotaClaim>;
  /** By role, the last command that submitted or resized pending work. */
  readonly submissions: Map<string, number>;
  readonly createdReservations: string[];
  readonly rebalancings: Rebalancing[];
  /** By what their workloads have written. */
  readonly specs: Map<string, TaskSpec>;
}

/** For whatever must judge room on any node, and for the end of the batch. */
export function* refreshCapacities(editing: Editing): Steps<void> {
  if (editing.capacitiesAreStale) yield* rederiveCapacities(editing.draft);
  editing.capacitiesAreStale = false;
}

export function noSuch(noun: string, name: string, field: string): Refusal {
  return new Refusal("not-found", `There is no ${noun} "${name}".`, { field });
}

function found<Book>(book: Book | undefined, noun: string, name: string, field: string): Book {
  if (book) return book;
  throw noSuch(noun, name, field);
}

export function nodeNamed(state: ClusterState, name: string): NodeBook {
  return found(state.nodes.get(name), "node", name, "node");
}

export function workloadNamed(state: ClusterState, name: string): WorkloadBook {
  return found(state.workloads.get(name), "workload", name, "workload");
}

export function taskNamed(state: ClusterState, { workload, index }: TaskKey): TaskRecord {
  const task = workloadNamed(state, workload).slots[index];
  if (task) return task;
  throw new Refusal("not-found", `${workload} has no task ${index}.`, { field: "index" });
}

export function reservationNamed(state: ClusterState, id: string): ReservationBook {
  return found(state.reservations.get(id), "reservation", id, "id");
}

export function requireFuture(expiresAt: number | null | undefined, now: number): void {
  if (typeof expiresAt !== "number" || expiresAt > now) return;
  const time = new Date(expiresAt).toISOString();
  throw new Refusal("invalid", `The expiry ${time} has already passed.`, { field: "expiresAt" });
}

/** `what` completes "the limit of 50,000 …". */
export function requireAtMost(count: number, most: number, what: string, field?: string): void {
  if (count <= most) return;
  throw new Refusal(
    "too-large",
    `${formatNumber(count)} is past the limit of ${formatNumber(most)} ${what}.`,
    { field },
  );
}
