/** Runs one demand under each policy. docs/replay.md defines what is measured. */
import { addAmounts, type Amounts, amountOf, NO_AMOUNTS, resourcesIn } from "@/lib/model/amounts";
import { LIMITS } from "@/lib/model/limits";
import { compareText } from "@/lib/model/order";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Job, Policy } from "@/lib/model/replay";
import { pace, type Steps } from "@/lib/model/steps";
import { requireAtMost } from "../commands/edit";
import { resourceNames } from "../read";
import type { ClusterState } from "../state";
import { Recorder, type RoleDemand, shareOf } from "./recorder";
import { Simulation } from "./simulation";

export interface Trial {
  readonly policy: Policy;
  readonly recorder: Recorder;
  /** The time of its last event. */
  readonly end: number;
}

function* demandsOf(state: ClusterState, jobs: readonly Job[]): Steps<RoleDemand[]> {
  const byRole = new Map<string, { tasks: number; requests: Amounts }>();
  yield* pace(jobs, ({ ask, durations: { length } }) => {
    const { tasks = 0, requests = NO_AMOUNTS } = byRole.get(ask.role) ?? {};
    byRole.set(ask.role, {
      tasks: tasks + length,
      requests: addAmounts(requests, ask.requests, length),
    });
  });
  requireAtMost(byRole.size, LIMITS.replayRoles, "roles in a replay");
  return [...byRole].map(([role, { tasks, requests }]) => {
    const resources = resourcesIn(requests);
    const part = (name: string): number => shareOf(state, name, amountOf(requests, name));
    const [main] = resources.toSorted((one, two) => part(two) - part(one));
    return { role, tasks, resources, main };
  });
}

export class Replay {
  private readonly recorders: Recorder[] = [];
  private tasks = 0;

  /** `origin` is the time of day at which it starts, which tells when quotas and reservations lapse. */
  constructor(
    private readonly stage: ClusterState,
    private readonly policies: readonly Policy[],
    private readonly origin: number,
  ) {}

  /** From 0 to 1. Each task counts once on arriving and once on starting, under each policy. */
  get progress(): number {
    const current = this.recorders.at(-1);
    if (!current || this.tasks === 0) return 0;
    return (this.recorders.length - 1 + current.steps / (2 * this.tasks)) / this.policies.length;
  }

  *run(jobs: readonly Job[]): Steps<Trial[]> {
    const { stage, origin } = this;
    const demands = yield* demandsOf(stage, jobs);
    demands.sort((one, two) => compareText(one.role, two.role));
    this.tasks = demands.reduce((sum, { tasks }) => sum + tasks, 0);
    const resources = resourceNames(stage).filter((name) => shareOf(stage, name, 1) > 0);
    const inOrder = jobs.toSorted((one, two) => one.at - two.at);
    const trials: Trial[] = [];
    for (const [at, policy] of this.policies.entries()) {
      const recorder = new Recorder(demands, resources);
      this.recorders.push(recorder);
      try {
        const end = yield* new Simulation(stage, inOrder, policy, origin, recorder).run();
        trials.push({ policy, recorder, end });
      } catch (error) {
        if (!isRefusal(error)) throw error;
        // Any other place is in a batch that the simulation made, and means nothing to the caller.
        const { field } = error.place;
        const place = field?.startsWith("changes.") ? { field: `policies.${at}.${field}` } : {};
        throw new Refusal(error.code, error.message, place);
      }
    }
    return trials;
  }
}
