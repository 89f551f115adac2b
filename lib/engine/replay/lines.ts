/**
 * Every pass of placement tries all that waits, so a long queue would cost its length squared. But
 * while one job waits, none that asks the same can start ahead of it. So only the front of each line
 * of like jobs is put in the books. The others follow later, with the turns that they arrived in.
 */
import type { CommandOf } from "@/lib/model/commands";
import type { Ask } from "@/lib/model/replay";
import type { Steps } from "@/lib/model/steps";
import { applyCommands } from "../commands/apply";
import type { Editing } from "../commands/edit";
import { editingOf } from "../decide";
import type { ClusterState, Draft } from "../state";

export interface Arrival {
  readonly ask: Ask;
  readonly command: CommandOf<"putWorkload">;
}

interface Line {
  readonly jobs: { readonly command: Arrival["command"]; readonly submission: number }[];
  /** How many have started whole, and how many are or have been in the books. */
  served: number;
  booked: number;
  /** How many an attempt has shown to be needed there. */
  wanted: number;
}

/** One to start, and one to show that no more can. */
const USUAL_DEPTH = 2;

function waits(state: ClusterState, { jobs }: Line, at: number): boolean {
  return Boolean(state.workloads.get(jobs[at]?.command.name ?? "")?.pending);
}

export class Lines {
  private readonly lines = new Map<Ask, Line>();
  /** Shared by all the jobs, as by the workloads of one batch. */
  private readonly specs: Editing["specs"] = new Map();
  /** The jobs that are not in the books yet. */
  unbooked = 0;

  join(draft: Draft, { ask, command }: Arrival): void {
    const submission = draft.cluster.lastSubmission + 1;
    draft.cluster = { ...draft.cluster, lastSubmission: submission };
    const line = this.lines.get(ask) ?? { jobs: [], served: 0, booked: 0, wanted: 0 };
    line.jobs.push({ command, submission });
    this.lines.set(ask, line);
    this.unbooked++;
  }

  /** Sees that the books have at least `depth` waiting jobs of each line, if it has so many. */
  *book(draft: Draft, now: number, depth: number = USUAL_DEPTH): Steps<void> {
    const { cluster } = draft;
    for (const [ask, line] of this.lines) {
      while (line.served < line.booked && !waits(draft, line, line.served)) line.served++;
      const end = Math.max(line.wanted, line.served + depth);
      for (const { command, submission } of line.jobs.slice(line.booked, end)) {
        draft.cluster = { ...cluster, lastSubmission: submission - 1 };
        yield* applyCommands({ ...editingOf(draft, draft, now), specs: this.specs }, [command]);
        line.booked++;
        this.unbooked--;
      }
      if (line.served === line.jobs.length) this.lines.delete(ask);
    }
    draft.cluster = cluster;
  }

  /**
   * Asks for more of each line whose front a pass has used up in coming to this state. False if there
   * is none, and so the pass went as it would have with every job in the books.
   */
  deepenAfter(state: ClusterState): boolean {
    let any = false;
    for (const line of this.lines.values()) {
      if (line.booked === line.jobs.length || waits(state, line, line.booked - 1)) continue;
      line.wanted = line.served + 4 * (line.booked - line.served);
      any = true;
    }
    return any;
  }
}
