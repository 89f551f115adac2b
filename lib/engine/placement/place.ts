/** Starts every pending task that the rules allow, one at a time, in their order. */
import type { Steps } from "@/lib/model/steps";
import { openLineage } from "../books/roles";
import { writeTask } from "../books/workloads";
import { chargesOf, processKeyOf } from "../charges";
import { taskCounts } from "../read";
import type { Draft, RoleBook } from "../state";
import { backlogOf, type Run } from "./backlog";
import { shareableTotals } from "./dominant-share";
import { FairQueue } from "./fair-queue";
import type { Seat } from "./fit";
import { servesGuarantee } from "./quota";
import { SeatFinder } from "./seat-finder";

const ATTEMPTS_PER_STEP = 64;

/**
 * A placement takes room, so a run that cannot start stays that way for the pass, with two
 * exceptions. Starting a process lets others join it. And a task that meets a guarantee out of an
 * ancestor's reservation frees the unreserved room that was held for it.
 */
class Parked {
  private readonly held = new Set<Run>();
  private readonly byProcess = new Map<string, Set<Run>>();

  add(run: Run, held: boolean): void {
    if (held) this.held.add(run);
    const process = processKeyOf(run.spec);
    if (process !== undefined) {
      this.byProcess.set(process, (this.byProcess.get(process) ?? new Set<Run>()).add(run));
    }
  }

  /** Removes and returns the runs that deserve another try, now that `run` has taken `seat`. */
  wake(run: Run, seat: Seat, servedGuarantee: boolean): Run[] {
    const process = seat.guest ? undefined : processKeyOf(run.spec);
    const joiners = process === undefined ? undefined : this.byProcess.get(process);
    const released = servedGuarantee && seat.draws.length > 0 ? this.held : undefined;
    if (!joiners && !released) return [];
    const woken = [...new Set([...(joiners ?? []), ...(released ?? [])])];
    for (const one of woken) {
      this.held.delete(one);
      this.byProcess.get(processKeyOf(one.spec) ?? "")?.delete(one);
    }
    return woken;
  }
}

export function* placePending(draft: Draft, now: number): Steps<void> {
  if (taskCounts(draft).pending === 0) return;
  const totals = shareableTotals(draft);
  const lineageOf = (role: string): readonly RoleBook[] => openLineage(draft, role);
  const guaranteed = new FairQueue(totals, lineageOf);
  const others = new FairQueue(totals, lineageOf);
  const finder = new SeatFinder(draft, totals);
  const parked = new Parked();

  const goesFirst = ({ spec }: Run): boolean =>
    servesGuarantee(lineageOf(spec.role), chargesOf(spec, false));
  const enqueue = (run: Run): void => (goesFirst(run) ? guaranteed : others).add(run);
  backlogOf(draft).forEach(enqueue);

  for (let attempts = 1; ; attempts++) {
    if (attempts % ATTEMPTS_PER_STEP === 0) yield;
    const queue = guaranteed.first ? guaranteed : others;
    const run = queue.first;
    const task = run?.tasks[run.started];
    if (!run || !task) return;
    if (queue === guaranteed && !goesFirst(run)) {
      guaranteed.remove(run);
      others.add(run);
      continue;
    }

    const lineage = lineageOf(run.spec.role);
    const seat = finder.find(run, lineage);
    if (typeof seat === "string") {
      queue.remove(run);
      parked.add(run, seat === "held");
      continue;
    }

    const { node, draws, guest } = seat;
    const started = { ...task, node: node.record.name, draws, guest, startedAt: now };
    writeTask(draft, started);
    finder.noteStarted(started);
    guaranteed.reorder(lineage);
    others.reorder(lineage);
    if (++run.started === run.tasks.length) queue.remove(run);
    parked.wake(run, seat, queue === guaranteed).forEach(enqueue);
  }
}
