import { addTo } from "./groups";
import type { Turn } from "./turn";

/**
 * A placement takes room, so a run that cannot start stays that way for the pass, with three
 * exceptions. Starting a process lets others join it. A replica that evens out its partition's
 * domains opens them to the next. And a task that meets a guarantee out of an ancestor's
 * reservation frees the unreserved room that was held for it.
 */
export class Parked {
  private readonly held = new Set<Turn>();
  private readonly byProcess = new Map<string, Set<Turn>>();
  private readonly byPartition = new Map<string, Set<Turn>>();

  add(turn: Turn, held: boolean): void {
    const { process, partition } = turn.run;
    if (held) this.held.add(turn);
    if (process !== undefined) addTo(this.byProcess, process, turn);
    if (partition !== undefined) addTo(this.byPartition, partition, turn);
  }

  /** Removes and returns those that may join the process. */
  takeJoiners(process: string): Turn[] {
    return this.take(this.byProcess.get(process) ?? []);
  }

  /** Removes and returns the partition's other replicas. */
  takeSiblings(partition: string): Turn[] {
    return this.take(this.byPartition.get(partition) ?? []);
  }

  /** Removes and returns those that room owed to a guarantee was in the way of. */
  takeHeld(): Turn[] {
    return this.take(this.held);
  }

  private take(turns: Iterable<Turn>): Turn[] {
    const taken = [...turns];
    for (const turn of taken) {
      const { process, partition } = turn.run;
      this.held.delete(turn);
      if (process !== undefined) this.byProcess.get(process)?.delete(turn);
      if (partition !== undefined) this.byPartition.get(partition)?.delete(turn);
    }
    return taken;
  }
}
