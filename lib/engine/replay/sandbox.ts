import type { Command } from "@/lib/model/commands";
import type { TaskRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { applyCommands } from "../commands/apply";
import { decide, decideExpiry, editingOf, placed, type Plan } from "../decide";
import { taskCounts } from "../read";
import { type ClusterState, type Draft, fork } from "../state";
import { type Arrival, Lines } from "./lines";

/** Some task records, among them all that an edit has started. */
type Starts = readonly TaskRecord[];

/** So many tasks are sooner put in order than tried beforehand. */
const FEW_WAITING = 128;

/** A private copy of a cluster, for a replay to edit. */
export class Sandbox {
  private draft: Draft;
  readonly lines = new Lines();

  constructor(state: ClusterState) {
    this.draft = fork(state);
  }

  /** True only until the next edit, which may write to it. */
  get state(): ClusterState {
    return this.draft;
  }

  lapse(now: number): Steps<Starts> {
    return this.adopt(() => decideExpiry(this.draft, now), now);
  }

  /** A refusal changes nothing. */
  *decide(commands: readonly Command[], now: number): Steps<Starts> {
    // Other settings may count all that waits.
    if (commands.some(({ type }) => type === "updateSettings")) {
      yield* this.lines.book(this.draft, now, Infinity);
    }
    return yield* this.adopt(() => decide(this.draft, commands, now), now);
  }

  /**
   * The same, for work that goes and comes. Unless the settings may refuse it or rebalance after it,
   * it needs no plan and no way back, and so is booked in place.
   */
  *turnOver(ends: readonly Command[], arrivals: readonly Arrival[], now: number): Steps<Starts> {
    const { draft } = this;
    const { settings, lastSubmission } = draft.cluster;
    if (settings.quotaCountsPending || settings.autoRebalance) {
      return yield* this.decide([...ends, ...arrivals.map(({ command }) => command)], now);
    }
    if (ends.length > 0) yield* applyCommands(editingOf(draft, draft, now), ends);
    for (const arrival of arrivals) this.lines.join(draft, arrival);
    const { pending } = taskCounts(draft);
    if (pending + this.lines.unbooked === 0) return [];
    const lastTried = pending > FEW_WAITING ? lastSubmission : 0;
    this.draft = yield* this.withEnoughBooked(
      () => placed(this.draft, now, { lastTried }),
      (state) => state,
      now,
    );
    const starts: TaskRecord[] = [];
    for (const { slots } of this.draft.workloads.touched()) {
      for (const task of slots) if (task?.startedAt === now) starts.push(task);
    }
    return starts;
  }

  private *adopt(plan: () => Steps<Plan>, now: number): Steps<Starts> {
    const { state, changes } = yield* this.withEnoughBooked(plan, (made) => made.state, now);
    this.draft = fork(state);
    return changes.tasks.put;
  }

  /** An attempt that uses up the front of a line is thrown away, and made again with more of it. */
  private *withEnoughBooked<Outcome>(
    attempt: () => Steps<Outcome>,
    stateOf: (outcome: Outcome) => ClusterState,
    now: number,
  ): Steps<Outcome> {
    for (;;) {
      yield* this.lines.book(this.draft, now);
      const outcome = yield* attempt();
      if (!this.lines.deepenAfter(stateOf(outcome))) return outcome;
      // It has been forked, so it may not be written to again.
      this.draft = fork(this.draft);
    }
  }
}
