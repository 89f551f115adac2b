/** How many more tasks of one kind would run, and what stops the next. Each figure is a run of placement. */
import { addAmounts, amountsFrom, resourcesIn } from "@/lib/model/amounts";
import type { CommandInput } from "@/lib/model/commands";
import { parseCommand, parseProposed } from "@/lib/model/parse";
import { NO_PORTS } from "@/lib/model/ports";
import { EVERY_NODE, type WorkloadRecord } from "@/lib/model/records";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { putWorkloadOf } from "@/lib/model/restate";
import { DEFAULT_ROLE } from "@/lib/model/role-path";
import { type Steps, unlessRefused } from "@/lib/model/steps";
import { baselineOf, decide, edit, placed } from "./decide";
import { type Diagnosis, diagnose } from "./explain/diagnosis";
import { boundless } from "./fixes/growth";
import { NO_PROPOSAL, type Proposal, stepsOf } from "./fixes/proposal";
import { type Allowance, allowanceFor } from "./namespace-quotas";
import { firstPending, lineageBooks, quotaOf } from "./read";
import { ruleBreachOf } from "./request-rules";
import type { ClusterState, WorkloadBook } from "./state";
import { taskSpecOf } from "./task-spec";

export interface Room {
  readonly fit: number;
  /** Each at most the count asked for. Undefined under no limit. */
  readonly quotaAllows: number | undefined;
  readonly nodesAllow: number;
  /** What stops the next: its diagnosis, or the refusal where a limit counts pending tasks. */
  readonly next: Diagnosis | string | undefined;
}

function isOnEveryNode({ replicas, traits }: WorkloadRecord): boolean {
  return replicas === EVERY_NODE || traits?.bound === "daemon";
}

class Question {
  readonly replicas: number;

  constructor(
    private readonly state: ClusterState,
    private readonly record: WorkloadRecord,
    private readonly now: number,
  ) {
    const existing = state.workloads.get(record.name);
    this.replicas = existing ? existing.running + existing.pending : 0;
  }

  gainIn(after: ClusterState): number {
    return Math.max(0, (after.workloads.get(this.record.name)?.running ?? 0) - this.replicas);
  }

  /** The most that the namespace's other quotas admit. */
  get allowance(): Allowance | undefined {
    return allowanceFor(this.state, taskSpecOf(this.record));
  }

  adding(count: number): CommandInput {
    const replicas = this.replicas + count;
    return this.state.workloads.get(this.record.name)
      ? { type: "scaleWorkload", workload: this.record.name, replicas }
      : putWorkloadOf({ ...this.record, replicas });
  }

  /** The state after so many are added, or the refusal of a limit that counts pending tasks. */
  *after(count: number): Steps<ClusterState | string> {
    try {
      return (yield* decide(this.state, [parseCommand(this.adding(count))], this.now)).state;
    } catch (error) {
      if (isRefusal(error) && error.code === "quota-limit") return error.message;
      throw error;
    }
  }

  /** The most of `count` that are admitted, in whole sets, by halving. */
  *mostAdmitted(count: number): Steps<{ admitted: number; after: ClusterState; refusal?: string }> {
    const set = this.record.partitions ?? 1;
    let [admitted, refused] = [0, Math.ceil(count / set) + 1];
    let [after, refusal]: [ClusterState, string | undefined] = [this.state, undefined];
    for (let sets = refused - 1; sets > admitted; sets = Math.floor((admitted + refused) / 2)) {
      const outcome = yield* this.after(sets * set);
      if (typeof outcome === "string") [refused, refusal] = [sets, outcome];
      else [admitted, after] = [sets, outcome];
    }
    return { admitted: admitted * set, after, refusal };
  }

  /** With the workload placed alone, so that nothing else takes what the proposal frees. */
  *aloneAfter(proposal: Proposal, put: CommandInput, workload: string): Steps<ClusterState> {
    const inputs = [
      ...stepsOf(this.state, proposal, true).flatMap(({ commands }) => commands),
      put,
    ];
    const { draft } = yield* edit(this.state, parseProposed(inputs), this.now);
    return yield* placed(draft, this.now, { lastTried: 0 }, { workload, alone: true });
  }
}

/** A name for work that is only asked about. */
export function unusedName(state: ClusterState, wanted: string): string {
  let name = wanted;
  for (let number = 2; state.workloads.get(name); number++) name = `${wanted} (${number})`;
  return name;
}

function* quotaAllowance(
  question: Question,
  state: ClusterState,
  record: WorkloadRecord,
  count: number,
): Steps<number> {
  const { role, requests, limits, containers, acceptedRoles } = record;
  const name = unusedName(state, "any work of this size");
  // Without its rules, so that one large node takes it all.
  const plain = { name, role, replicas: count, requests, limits, containers, ports: NO_PORTS };
  // A workload that has tasks has its primaries already.
  const { partitions, primaryRequests } = record;
  const probe = question.replicas > 0 ? plain : { ...plain, partitions, primaryRequests };
  const asked = addAmounts(taskSpecOf(plain).requests, primaryRequests ?? {});
  const wide = boundless(state, NO_PROPOSAL, role, {
    like: undefined,
    ports: NO_PORTS,
    size: amountsFrom(resourcesIn(asked), (one) => (asked[one] ?? 0) * count),
  });
  const put = putWorkloadOf({
    ...probe,
    acceptedRoles: acceptedRoles && [...acceptedRoles, DEFAULT_ROLE],
  });
  const after = yield* question.aloneAfter({ ...NO_PROPOSAL, node: wide.node }, put, name);
  return after.workloads.get(name)?.running ?? 0;
}

/** The `fit` alone, of at least `most` asked for. Undefined for a workload that cannot be scaled up. */
export function* moreThatFit(
  real: ClusterState,
  { record }: WorkloadBook,
  most: number,
  now: number,
): Steps<number | undefined> {
  if (isOnEveryNode(record)) return undefined;
  const question = new Question(yield* baselineOf(real, now), record, now);
  const admission = yield* unlessRefused(() => question.mostAdmitted(most));
  return admission
    ? Math.min(question.gainIn(admission.after), question.allowance?.tasks ?? Infinity)
    : 0;
}

/** `record` is that of a workload of the cluster, or of one under an unused name. */
export function* howMany(
  real: ClusterState,
  record: WorkloadRecord,
  count: number,
  now: number,
): Steps<Room> {
  if (isOnEveryNode(record)) {
    throw new Refusal(
      "invalid",
      `${record.name} keeps a task on every node, so it has no count to raise.`,
      { field: "workload" },
    );
  }
  const set = record.partitions ?? 1;
  if (count % set !== 0) {
    const message = `With ${set} partitions, the count is a multiple of ${set}, such as ${Math.ceil(count / set) * set}.`;
    throw new Refusal("invalid", message, { field: "count" });
  }
  const breach = ruleBreachOf(real, record);
  if (breach) throw new Refusal("request-rules", `None can be added. ${breach.message}`);
  const state = yield* baselineOf(real, now);
  const question = new Question(state, record, now);
  return within(yield* roomFor(question, state, record, count), question.allowance, count);
}

/** The room for `count` that is left under a further allowance. */
export function within(room: Room, allowance: Allowance | undefined, count: number): Room {
  if (!allowance) return room;
  const quotaAllows = Math.min(room.quotaAllows ?? count, allowance.tasks);
  if (allowance.tasks > room.fit || allowance.tasks === count) return { ...room, quotaAllows };
  return { ...room, fit: allowance.tasks, quotaAllows, next: allowance.refusal };
}

function* roomFor(
  question: Question,
  state: ClusterState,
  record: WorkloadRecord,
  count: number,
): Steps<Room> {
  const { admitted, after, refusal } = yield* question.mostAdmitted(count);
  const fit = question.gainIn(after);

  const isLimited = lineageBooks(state, record.role).some(
    ({ path }) => resourcesIn(quotaOf(state, path).limit).length > 0,
  );
  if (fit === count)
    return { fit, quotaAllows: isLimited ? count : undefined, nodesAllow: count, next: undefined };
  const unlimited = boundless(state, NO_PROPOSAL, record.role, undefined);
  const nodesAllow = isLimited
    ? question.gainIn(yield* question.aloneAfter(unlimited, question.adding(count), record.name))
    : fit;
  const byAdmission = state.cluster.settings.quotaCountsPending ? admitted : undefined;
  const waiting = state.workloads.get(record.name)?.pending ?? 0;
  const byQuota = isLimited
    ? (byAdmission ?? (yield* quotaAllowance(question, state, record, count + waiting)) - waiting)
    : undefined;
  const pending = firstPending(after.workloads.get(record.name));
  return {
    fit,
    // A task that joins a process, or finds a reservation, may take less than one placed alone.
    quotaAllows: byQuota === undefined ? undefined : Math.max(fit, byQuota),
    nodesAllow: Math.max(fit, nodesAllow),
    next: pending ? yield* diagnose(after, pending) : refusal,
  };
}
