import type { Command } from "@/lib/model/commands";
import type { TaskRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { applyCommands } from "../commands/apply";
import { decide, decideExpiry, editingOf, placed, type Plan } from "../decide";
import { taskCounts, tasksOf } from "../read";
import { type ClusterState, type Draft, fork } from "../state";

/** A private copy of a cluster. Each edit gives some task records, among them all that it has started. */
export class Sandbox {
  private draft: Draft;

  constructor(state: ClusterState) {
    this.draft = fork(state);
  }

  /** True only until the next edit, which may write to it. */
  get state(): ClusterState {
    return this.draft;
  }

  *lapse(now: number): Steps<readonly TaskRecord[]> {
    return this.adopt(yield* decideExpiry(this.draft, now));
  }

  /** A refusal leaves the copy as it was. */
  *decide(commands: readonly Command[], now: number): Steps<readonly TaskRecord[]> {
    return this.adopt(yield* decide(this.draft, commands, now));
  }

  /**
   * The same, for work that comes and goes. Unless the settings may refuse it or rebalance after it,
   * it needs no plan and no way back, and so is booked in place.
   */
  *turnOver(commands: readonly Command[], now: number): Steps<readonly TaskRecord[]> {
    const { draft } = this;
    const { settings, lastSubmission } = draft.cluster;
    if (settings.quotaCountsPending || settings.autoRebalance)
      return yield* this.decide(commands, now);
    yield* applyCommands(editingOf(draft, draft, now), commands);
    if (taskCounts(draft).pending === 0) return [];
    this.draft = yield* placed(draft, now, lastSubmission);
    return this.draft.workloads.touched().flatMap(tasksOf);
  }

  private adopt({ state, changes }: Plan): readonly TaskRecord[] {
    this.draft = fork(state);
    return changes.tasks.put;
  }
}
