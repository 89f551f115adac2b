/** Takes a simulation's measurements, reading them off the engine's own books. */
import { amountOf } from "@/lib/model/amounts";
import type { TaskRecord } from "@/lib/model/records";
import type { Ask, Job } from "@/lib/model/replay";
import { lineageOf } from "@/lib/model/role-path";
import { isAtLimit } from "../headroom";
import { clusterAccount, clusterCapacity, quotaInForce, roleAccount } from "../read";
import type { ClusterState } from "../state";
import { Gauge } from "./gauge";
import type { Witness } from "./simulation";

/** What is known of a role before its demand is run. */
export interface RoleDemand {
  readonly role: string;
  readonly tasks: number;
  /** Those that any of its tasks request. */
  readonly resources: readonly string[];
  /** The one of which its tasks request the largest part of the cluster. */
  readonly main: string | undefined;
}

export class RoleLog {
  /** Of the tasks that started. */
  readonly waits: number[] = [];
  refused = 0;
  readonly share = new Gauge();
  /** Its own limit on its main resource, as a share. Infinity while it has none. */
  readonly limit = new Gauge();
  readonly waiting = new Gauge();
  /** 1 or 0. */
  readonly atLimit = new Gauge();
  private readonly queue = new Map<Ask, number>();
  private queued = 0;

  private readonly lineage: readonly string[];

  constructor(readonly demand: RoleDemand) {
    this.lineage = lineageOf(demand.role).slice(1);
  }

  enqueue(ask: Ask, tasks: number): void {
    const count = (this.queue.get(ask) ?? 0) + tasks;
    if (count === 0) this.queue.delete(ask);
    else this.queue.set(ask, count);
    this.queued += tasks;
  }

  measure(state: ClusterState, time: number): void {
    const { role, main, resources } = this.demand;
    const book = state.roles.get(role);
    let share = 0;
    book?.accounts.forEach(({ requested }, resource) => {
      share = Math.max(share, shareOf(state, resource, requested));
    });
    const limit = main === undefined ? Infinity : roleAccount(book, main).limit;
    this.share.set(time, share);
    this.limit.set(time, main && limit < Infinity ? shareOf(state, main, limit) : Infinity);
    this.waiting.set(time, this.queued);
    const hasQuota = this.lineage.some((path) => quotaInForce(state.roles.get(path)?.record));
    this.atLimit.set(
      time,
      Number(hasQuota && resources.some((resource) => this.isAtLimit(state, resource))),
    );
  }

  private isAtLimit(state: ClusterState, resource: string): boolean {
    let largest = 0;
    for (const { requests } of this.queue.keys())
      largest = Math.max(largest, amountOf(requests, resource));
    return isAtLimit(state, this.demand.role, resource, largest);
  }
}

/** 0 of a resource that the cluster lacks, or has no end of. */
export function shareOf(state: ClusterState, resource: string, amount: number): number {
  return amount / (clusterCapacity(state, resource) || Infinity);
}

export class Recorder implements Witness {
  readonly roles: ReadonlyMap<string, RoleLog>;
  /** By resource, what all running tasks request of the capacity. */
  readonly use: ReadonlyMap<string, Gauge>;
  /** The tasks that have arrived, and those that have started or been refused. */
  steps = 0;

  constructor(demands: readonly RoleDemand[], resources: readonly string[]) {
    this.roles = new Map(demands.map((demand) => [demand.role, new RoleLog(demand)]));
    this.use = new Map(resources.map((resource) => [resource, new Gauge()]));
  }

  arrived(job: Job): void {
    this.logOf(job).enqueue(job.ask, job.durations.length);
    this.steps += job.durations.length;
  }

  refused(job: Job): void {
    const log = this.logOf(job);
    log.enqueue(job.ask, -job.durations.length);
    log.refused += job.durations.length;
    this.steps += job.durations.length;
  }

  started(job: Job, _task: TaskRecord, time: number): void {
    const log = this.logOf(job);
    log.enqueue(job.ask, -1);
    log.waits.push(time - job.at);
    this.steps++;
  }

  settled(state: ClusterState, time: number): void {
    this.roles.forEach((log) => log.measure(state, time));
    this.use.forEach((gauge, resource) =>
      gauge.set(time, shareOf(state, resource, clusterAccount(state, resource).requested)),
    );
  }

  private logOf({ ask }: Job): RoleLog {
    return this.roles.get(ask.role) as RoleLog;
  }
}
