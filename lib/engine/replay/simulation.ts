/** The event loop: arrivals, ends and changes of policy, each put to the engine as an ordinary edit. */
import type { Command } from "@/lib/model/commands";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { TaskRecord } from "@/lib/model/records";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import type { Ask, Job, Policy } from "@/lib/model/replay";
import { formatSpan } from "@/lib/model/spans";
import type { Steps } from "@/lib/model/steps";
import { asPods, workloadRecordOf } from "../commands/workload-record";
import { nextExpiry } from "../expiry";
import { Heap, type HeapItem } from "../heap";
import { ruleBreachOf } from "../request-rules";
import type { ClusterState } from "../state";
import type { Arrival } from "./lines";
import { Sandbox } from "./sandbox";

/** Hears of everything that happens, in order. Times are from the start of the replay. */
export interface Witness {
  arrived(job: Job): void;
  /** A limit turned it away, as limits do where pending tasks count. */
  refused(job: Job): void;
  started(job: Job, task: TaskRecord, time: number): void;
  /** The state holds from this time until the next, and must be read at once. */
  settled(state: ClusterState, time: number): void;
}

interface LiveJob {
  readonly job: Job;
  readonly workload: string;
  /** By index. A task that is moved has started already. */
  readonly hasStarted: boolean[];
  waiting: number;
  unfinished: number;
}

interface End extends HeapItem {
  readonly time: number;
  readonly live: LiveJob;
  readonly index: number;
}

/** It starts with a space, as no name of a real workload can. */
export function workloadNameOf(job: number): string {
  return ` job ${job}`;
}

/** The books would refuse it too, but under a name that means nothing, and only once its turn came. */
function requireRulesKeptBy(state: ClusterState, ask: Ask): void {
  const record = workloadRecordOf({ type: "putWorkload", name: "a job of the replay", ...ask });
  const breach = ruleBreachOf(state, asPods(state, record));
  if (breach) throw new Refusal("request-rules", breach.message);
}

export class Simulation {
  private readonly sandbox: Sandbox;
  private readonly live = new Map<string, LiveJob>();
  private readonly ends = new Heap<End>((one, two) => one.time - two.time);
  private readonly asksSeen = new Set<Ask>();
  private readonly changeTimes: number[];
  private nextJob = 0;
  private nextLapse: number;
  private time = 0;
  private waitingJobs: number;
  private tries = 0;

  /** `jobs` are in order of arrival. `origin` is the time of day at which the replay starts. */
  constructor(
    state: ClusterState,
    private readonly jobs: readonly Job[],
    private readonly policy: Policy,
    private readonly origin: number,
    private readonly witness: Witness,
  ) {
    this.sandbox = new Sandbox(state);
    const times = new Set([0, ...policy.changes.map(({ at }) => at)]);
    this.changeTimes = [...times].sort((one, two) => one - two);
    this.nextLapse = nextExpiry(state) - origin;
    this.waitingJobs = state.workloads.values().filter(({ pending }) => pending > 0).length;
  }

  /** Goes on until nothing is left to arrive, end or be changed. Returns that time. */
  *run(): Steps<number> {
    for (;;) {
      const next = Math.min(
        this.jobs[this.nextJob]?.at ?? Infinity,
        this.ends.first?.time ?? Infinity,
        this.changeTimes[0] ?? Infinity,
      );
      if (next === Infinity) return this.time;
      this.time = Math.max(this.time, Math.min(next, this.nextLapse));
      if (this.nextLapse <= this.time) yield* this.lapse();
      if (this.changeTimes[0] === this.time) yield* this.changePolicy();
      yield* this.endAndAdmit();
      this.witness.settled(this.sandbox.state, this.time);
      yield;
    }
  }

  private get now(): number {
    return this.origin + this.time;
  }

  private *lapse(): Steps<void> {
    this.noteStarts(yield* this.sandbox.lapse(this.now));
    this.nextLapse = nextExpiry(this.sandbox.state) - this.origin;
  }

  private *changePolicy(): Steps<void> {
    const { name, changes } = this.policy;
    const due = changes.filter(({ at }) => at === this.time);
    this.changeTimes.shift();
    try {
      const commands = due.map(({ command }) => command);
      this.noteStarts(yield* this.sandbox.decide(commands, this.now));
    } catch (error) {
      const change = isRefusal(error) && due[error.place.command ?? -1];
      if (!change) throw error;
      const when = this.time === 0 ? "the start" : formatSpan(this.time);
      const path = ["changes", changes.indexOf(change), "command", error.place.field];
      throw new Refusal(error.code, `Under "${name}", at ${when}: ${error.message}`, {
        field: path.filter((part) => part !== undefined).join("."),
      });
    }
    this.nextLapse = nextExpiry(this.sandbox.state) - this.origin;
  }

  private *endAndAdmit(): Steps<void> {
    const commands = this.takeEnds();
    const arrivals: LiveJob[] = [];
    for (
      let job = this.jobs[this.nextJob];
      job?.at === this.time;
      job = this.jobs[++this.nextJob]
    ) {
      if (!this.asksSeen.has(job.ask)) requireRulesKeptBy(this.sandbox.state, job.ask);
      this.asksSeen.add(job.ask);
      const count = job.durations.length;
      const workload = workloadNameOf(this.nextJob);
      const live = { job, workload, hasStarted: [], waiting: count, unfinished: count };
      arrivals.push(live);
      this.live.set(workload, live);
      this.witness.arrived(job);
    }
    const submit = ({ job: { ask, durations }, workload: name }: LiveJob): Arrival => ({
      ask,
      command: { type: "putWorkload", name, replicas: durations.length, ...ask },
    });
    // A refusal is of a whole batch, so where a limit can refuse work each job comes alone.
    const alone = this.sandbox.state.cluster.settings.quotaCountsPending;
    const batch = alone ? [] : arrivals.map(submit);
    if (commands.length + batch.length > 0) yield* this.apply(commands, batch);
    for (const live of arrivals) {
      try {
        if (alone) yield* this.apply([], [submit(live)]);
        this.waitingJobs++;
      } catch (error) {
        if (!isRefusal(error) || error.code !== "quota-limit") throw error;
        this.live.delete(live.workload);
        this.witness.refused(live.job);
      }
    }
  }

  private takeEnds(): Command[] {
    const commands: Command[] = [];
    for (let end = this.ends.first; end?.time === this.time; end = this.ends.first) {
      this.ends.remove(end);
      const { workload } = end.live;
      if (--end.live.unfinished > 0) {
        commands.push({ type: "finishTask", workload, index: end.index });
      } else {
        commands.push({ type: "removeWorkload", workload });
        this.live.delete(workload);
      }
    }
    return commands;
  }

  private *apply(ends: readonly Command[], arrivals: readonly Arrival[]): Steps<void> {
    // Every edit tries again all that waits in the books.
    this.tries += this.waitingJobs - this.sandbox.lines.unbooked;
    if (this.tries > LIMITS.replayTries) {
      throw new Refusal(
        "too-large",
        `Under "${this.policy.name}", ${formatNumber(this.waitingJobs)} jobs are waiting after ${formatSpan(this.time)}, which takes the replay past the limit of ${formatNumber(LIMITS.replayTries)} tries to place one. Replay fewer jobs, or give them more room.`,
      );
    }
    this.noteStarts(yield* this.sandbox.turnOver(ends, arrivals, this.now));
  }

  private noteStarts(tasks: readonly TaskRecord[]): void {
    for (const task of tasks) {
      const { workload, index, node } = task;
      const live = this.live.get(workload);
      if (!live || node === null || live.hasStarted[index]) continue;
      live.hasStarted[index] = true;
      if (--live.waiting === 0) this.waitingJobs--;
      const time = this.time + (live.job.durations[index] as number);
      if (time < Infinity) this.ends.add({ time, live, index, position: -1 });
      this.witness.started(live.job, task, this.time);
    }
  }
}
