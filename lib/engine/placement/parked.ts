import { addTo } from "./groups";
import type { Turn } from "./turn";

/**
 * A placement takes room, so a run that cannot start stays that way for the pass, with two
 * exceptions. Starting a process lets others join it. And a task that meets a guarantee out of an
 * ancestor's reservation frees the unreserved room that was held for it.
 */
export class Parked {
  private readonly held = new Set<Turn>();
  private readonly byProcess = new Map<string, Set<Turn>>();

  add(turn: Turn, held: boolean): void {
    if (held) this.held.add(turn);
    if (turn.run.process !== undefined) addTo(this.byProcess, turn.run.process, turn);
  }

  /** Removes and returns those that may join the process. */
  takeJoiners(process: string): Turn[] {
    return this.take(this.byProcess.get(process) ?? []);
  }

  /** Removes and returns those that room owed to a guarantee was in the way of. */
  takeHeld(): Turn[] {
    return this.take(this.held);
  }

  private take(turns: Iterable<Turn>): Turn[] {
    const taken = [...turns];
    for (const turn of taken) {
      this.held.delete(turn);
      if (turn.run.process !== undefined) this.byProcess.get(turn.run.process)?.delete(turn);
    }
    return taken;
  }
}
