/** Starts every pending task that the rules allow, one at a time, in their order. */
import type { TaskRecord } from "@/lib/model/records";
import { pace, type Steps } from "@/lib/model/steps";
import { TaskWriter } from "../books/tasks";
import { tidyBooks } from "../books/tidy";
import { bandedResources } from "../capacity";
import { Layouts } from "../layouts";
import { taskCounts } from "../read";
import type { Draft } from "../state";
import { backlogOf, type Run } from "./backlog";
import { FairQueue } from "./fair-queue";
import type { Seat } from "./fit";
import { Indexes } from "./indexes";
import { Ledger } from "./ledger";
import { Parked } from "./parked";
import { type Search, SeatFinder } from "./seat-finder";
import { Space } from "./space";
import { newTurn, type Turn } from "./turn";

/** In attempts to place a task, and nodes looked at on the way. */
const EFFORT_PER_STEP = 256;

/** Spelled out, since a spread costs several times as much. */
function started(task: TaskRecord, { node, draws, guest }: Seat, now: number): TaskRecord {
  return {
    workload: task.workload,
    index: task.index,
    submission: task.submission,
    spec: task.spec,
    node: node.record.name,
    pinnedTo: task.pinnedTo,
    draws,
    guest,
    submittedAt: task.submittedAt,
    startedAt: now,
  };
}

/** Narrows a pass, for questions about one workload. */
export interface Focus {
  readonly workload: string;
  /** No other workload's tasks are placed. */
  readonly alone?: boolean;
  /** The pass ends once so many of its tasks have started. */
  readonly starts?: number;
}

/** What is known of earlier passes, which bears on speed alone. */
export interface Hindsight {
  /** Submissions up to this one have been through a pass. */
  readonly lastTried: number;
  readonly isStuck?: (run: Run) => boolean;
}

class Pass {
  private readonly guaranteed: FairQueue;
  private readonly others: FairQueue;
  private readonly parked = new Parked();
  private readonly stuck: Run[] = [];
  private readonly writers: TaskWriter[] = [];
  private readonly ledger: Ledger;
  private readonly layouts: Layouts;
  /** Under the normal ceilings, then under the hard ones where those differ. */
  private readonly finders: readonly SeatFinder[];
  private attempts = 0;
  private effortAtBreath = 0;
  private focusStarts = 0;

  constructor(
    private readonly draft: Draft,
    private readonly now: number,
    private readonly space: Space,
    private readonly indexes: readonly Indexes[],
    private readonly focus: Focus | undefined,
  ) {
    this.ledger = new Ledger(draft, space);
    this.layouts = new Layouts(draft);
    this.finders = indexes.map((each) => new SeatFinder(draft, space, this.ledger, each));
    this.guaranteed = new FairQueue(this.ledger);
    this.others = new FairQueue(this.ledger);
  }

  *place(runs: readonly Run[], { lastTried, isStuck }: Hindsight): Steps<void> {
    for (const run of runs) {
      if (isStuck?.(run)) {
        this.stuck.push(run);
        continue;
      }
      const turn = this.turnOf(run);
      // What has waited before most likely still must, and is spared being put in order.
      if (run.submission > lastTried || this.seatOrPark(turn)) this.enqueue(turn);
      if (this.needsBreath()) yield;
    }
    while (this.takeTurn()) if (this.needsBreath()) yield;
    yield* pace(this.writers, (writer) => writer.close());
  }

  private turnOf(run: Run): Turn {
    return newTurn(run, this.space, this.ledger, this.layouts);
  }

  private needsBreath(): boolean {
    let effort = ++this.attempts;
    for (const finder of this.finders) effort += finder.effort;
    if (effort < this.effortAtBreath + EFFORT_PER_STEP) return false;
    this.effortAtBreath = effort;
    return true;
  }

  private goesFirst({ tenant, requests }: Turn): boolean {
    return this.ledger.servesGuarantee(tenant, requests);
  }

  private enqueue(turn: Turn): void {
    (this.goesFirst(turn) ? this.guaranteed : this.others).add(turn);
  }

  private search(turn: Turn, keepsUpgradeDomains: boolean): Search {
    let failure: Search = "none";
    for (const finder of this.finders) {
      const seat = finder.find(turn, keepsUpgradeDomains);
      if (typeof seat !== "string") return seat;
      if (seat === "held") failure = seat;
    }
    return failure;
  }

  private seatOrPark(turn: Turn): Seat | undefined {
    let seat = this.search(turn, true);
    if (typeof seat === "string" && turn.layout?.hasUpgradeDomains) seat = this.search(turn, false);
    if (typeof seat !== "string") return seat;
    this.parked.add(turn, seat === "held");
    return undefined;
  }

  /** False when nothing is left to try. */
  private takeTurn(): boolean {
    const owed = this.guaranteed.first;
    const turn = owed ?? this.others.first;
    if (!turn) return false;
    const queue = owed ? this.guaranteed : this.others;
    if (owed && !this.goesFirst(owed)) {
      queue.remove(turn);
      this.others.add(turn);
      return true;
    }
    const seat = this.seatOrPark(turn);
    if (seat) this.start(turn, seat);
    if (seat && turn.run.workload === this.focus?.workload) {
      if (++this.focusStarts === this.focus.starts) return false;
    }
    if (!seat || turn.started === turn.run.tasks.length) queue.remove(turn);
    return true;
  }

  private start(turn: Turn, seat: Seat): void {
    const { run, tenant } = turn;
    if (!turn.writer) {
      turn.writer = new TaskWriter(this.draft, run.workload, run.spec);
      this.writers.push(turn.writer);
    }
    const task = started(run.tasks[turn.started++] as TaskRecord, seat, this.now);
    const node = this.draft.nodes.edit(seat.node.record.name);
    turn.writer.start(task, node);
    for (const indexes of this.indexes) indexes.noteStarted(run, node);
    turn.layout?.post(node.record, 1);
    const requests = seat.guest ? turn.guestRequests : turn.requests;
    const eased = this.ledger.charge(tenant, requests, seat.draws);
    this.guaranteed.reorder(tenant);
    this.others.reorder(tenant);

    if (eased) this.wakeHeld();
    if (run.process !== undefined && !seat.guest) this.wake(this.parked.takeJoiners(run.process));
    if (run.partition !== undefined) this.wake(this.parked.takeSiblings(run.partition));
  }

  private wakeHeld(): void {
    for (const finder of this.finders) finder.forgetHeld();
    this.wake(this.parked.takeHeld());
    this.wake(this.stuck.splice(0).map((one) => this.turnOf(one)));
  }

  private wake(turns: readonly Turn[]): void {
    this.attempts += turns.length;
    for (const turn of turns) this.enqueue(turn);
  }
}

export function* placePending(
  draft: Draft,
  now: number,
  hindsight: Hindsight,
  focus?: Focus,
): Steps<void> {
  if (taskCounts(draft).pending === 0) return;
  const backlog = yield* backlogOf(draft);
  const runs = focus?.alone ? backlog.filter((run) => run.workload === focus.workload) : backlog;
  const space = new Space(draft);
  const indexes = [yield* Indexes.of(draft, space, runs, "normalCeiling")];
  if (bandedResources(draft.cluster.settings).length > 0) {
    indexes.push(yield* Indexes.of(draft, space, runs, "hardCeiling"));
  }
  yield* new Pass(draft, now, space, indexes, focus).place(runs, hindsight);
  yield* tidyBooks(draft);
  for (const each of indexes) each.close();
}
