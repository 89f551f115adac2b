import type { CommandInput } from "@/lib/model/commands";
import { parseCommand } from "@/lib/model/parse";
import { isRefusal } from "@/lib/model/refusal";
import { runToEnd } from "@/lib/model/steps";
import { decide, decideExpiry, newCluster, type Plan } from "../decide";
import { tasksOf } from "../read";
import type { ClusterState } from "../state";
import { verify } from "../verify/plan";

export const START = Date.UTC(2030, 0, 1);
export const HOUR = 3_600_000;

export const hoursIn = (hours: number) => new Date(START + hours * HOUR).toISOString();

export const blankState = (): ClusterState =>
  newCluster({ id: "test", incarnation: "first", name: "Test", createdAt: START });

type Batch = (CommandInput | CommandInput[])[];

/** A cluster that takes batches as callers write them, and has every plan verified. */
export class TestCluster {
  state = blankState();
  now = START;

  preview(...batch: Batch) {
    const commands = batch.flat().map((command, at) => parseCommand(command, at));
    return runToEnd(decide(this.state, commands, this.now));
  }

  apply(...batch: Batch) {
    return this.commit(this.preview(...batch));
  }

  /** Moves the clock to so many hours from the start, and lets what is due lapse. */
  passTo(hours: number) {
    this.now = START + hours * HOUR;
    return this.commit(runToEnd(decideExpiry(this.state, this.now)));
  }

  /** Undefined if the batch would be accepted. */
  refusalOf(...batch: Batch) {
    try {
      this.preview(...batch);
      return undefined;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return { code: error.code, message: error.message, ...error.place };
    }
  }

  tasks(workload: string) {
    return tasksOf(this.state.workloads.get(workload));
  }

  /** The node of each task, in the order of their indexes; null for one that is pending. */
  nodesOf(workload: string) {
    return this.tasks(workload).map(({ node }) => node);
  }

  /** How many tasks of each workload run. */
  get running() {
    const books = this.state.workloads.values();
    return Object.fromEntries(books.map(({ record, running }) => [record.name, running]));
  }

  private commit(plan: Plan) {
    const faults = runToEnd(verify(plan));
    if (faults.length > 0) throw new Error(`The verifier found: ${faults.join("; ")}`);
    this.state = plan.state;
    return plan;
  }
}

/** A cluster after its first batch. */
export function clusterWith(...batch: Batch) {
  const cluster = new TestCluster();
  cluster.apply(...batch);
  return cluster;
}
