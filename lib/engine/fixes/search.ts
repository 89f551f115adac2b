/** Looks for the smallest edits that start a waiting task. Each that it offers has been tried by the engine. */
import type { Effects } from "@/lib/model/audit";
import type { Command, CommandInput } from "@/lib/model/commands";
import { parseProposed } from "@/lib/model/parse";
import type { TaskRecord } from "@/lib/model/records";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { type Steps, unlessRefused } from "@/lib/model/steps";
import { tidyBooks } from "../books/tidy";
import { decide, edit, placed, type Plan } from "../decide";
import { type Diagnosis, diagnose } from "../explain/diagnosis";
import { taskCounts } from "../read";
import type { ClusterState, Draft } from "../state";
import { boundless, claimed, grown, nodeFor, refitted } from "./growth";
import { clearings } from "./moves";
import { type NewNode, NO_PROPOSAL, type Proposal, stepsOf } from "./proposal";
import { releases, releasesUnderLimits, reservings } from "./reservations";
import { activations, enlargements, lowerGuarantees } from "./room";
import { relaxations, shrinkings, unbound } from "./workload";

export interface Fix {
  readonly summary: string;
  readonly commands: readonly CommandInput[];
  /** What it takes from others, beyond its effects on tasks. */
  readonly costs: readonly string[];
  readonly effects: Effects;
  /** How many more of the workload's tasks then run. */
  readonly starts: number;
}

const MOST_FIXES = 4;
const ROUNDS = 4;
/** In nodes and waiting tasks, each of which a trial goes through. */
const EFFORT = 150_000;
const FEWEST_TRIALS = 4;

/** Whether a fix that works is of use to whoever asks. */
export type FixFilter = (commands: readonly Command[], plan: Plan) => Steps<boolean>;

interface Applied {
  readonly draft: Draft;
  readonly commands: readonly Command[];
  readonly force: boolean;
}

class Search {
  readonly fixes = new Map<string, Fix>();
  private readonly state: ClusterState;
  private readonly task: TaskRecord;
  private readonly running: number;
  private trials: number;

  constructor(
    private readonly diagnosis: Diagnosis,
    private readonly now: number,
    private readonly isWanted: FixFilter,
  ) {
    this.state = diagnosis.state;
    this.task = diagnosis.examiner.task;
    this.running = this.runningIn(this.state);
    const size = this.state.nodes.size + taskCounts(this.state).pending;
    this.trials = Math.max(FEWEST_TRIALS, EFFORT / (size + 1));
  }

  get isDone(): boolean {
    return this.fixes.size >= MOST_FIXES || (this.trials <= 0 && this.fixes.size > 0);
  }

  /** Grows the seed until nothing is in the task's way, and then until others no longer take its room. */
  *pursue(seed: Proposal, mayAddNode: boolean): Steps<void> {
    let proposal: Proposal | undefined = seed;
    for (let round = 0; proposal && round < ROUNDS; round++) {
      if (proposal.node && !mayAddNode) return;
      const diagnosis: Diagnosis | undefined = yield* this.diagnosisAfter(proposal);
      if (!diagnosis) return;
      if (diagnosis.causes.length > 0) {
        proposal = grown(proposal, diagnosis);
        continue;
      }
      if (yield* this.attempt(proposal)) return;
      const claim = proposal.quotas.size === 0 && claimed(proposal, diagnosis);
      if (claim && (yield* this.attempt(claim))) return;
      if (
        proposal.quotas.size > 0 &&
        !proposal.node &&
        (yield* this.coverAhead(proposal, undefined))
      )
        return;
      if (mayAddNode) yield* this.coverAhead(proposal, proposal.node ?? nodeFor(diagnosis));
      return;
    }
  }

  /** Places with no bounds, and takes what had been used when the task started. */
  *coverAhead(proposal: Proposal, node: NewNode | undefined): Steps<boolean> {
    const { state, task, now } = this;
    const { role } = task.spec;
    const wide = yield* this.apply(boundless(state, proposal, role, node));
    if (!wide) return false;
    // Other amounts may give another order, and then nothing less than all will do.
    for (const starts of [this.running - this.runningIn(wide.draft) + 1, undefined]) {
      this.trials--;
      const after = yield* placed(
        wide.draft,
        now,
        { lastTried: state.cluster.lastSubmission },
        {
          workload: task.workload,
          starts,
        },
      );
      if (this.runningIn(after) <= this.running) return false;
      if (yield* this.attempt(refitted(state, proposal, role, node, after))) return true;
    }
    return false;
  }

  private runningIn(state: ClusterState): number {
    return state.workloads.get(this.task.workload)?.running ?? 0;
  }

  private *apply(proposal: Proposal): Steps<Applied | undefined> {
    const { state, now } = this;
    for (const force of proposal.quotas.size > 0 ? [false, true] : [false]) {
      const applied = yield* unlessRefused(function* (): Steps<Applied> {
        const commands = parseProposed(
          stepsOf(state, proposal, force).flatMap((step) => step.commands),
        );
        const { draft } = yield* edit(state, commands, now);
        yield* tidyBooks(draft);
        return { draft, commands, force };
      });
      if (applied) return applied;
    }
    return undefined;
  }

  private *diagnosisAfter(proposal: Proposal): Steps<Diagnosis | undefined> {
    if (proposal === NO_PROPOSAL) return this.diagnosis;
    const draft = (yield* this.apply(proposal))?.draft;
    const task = draft?.workloads.get(this.task.workload)?.slots[this.task.index];
    return draft && task && (yield* diagnose(draft, task, this.diagnosis));
  }

  private *attempt(proposal: Proposal): Steps<boolean> {
    const applied = yield* this.apply(proposal);
    if (!applied) return false;
    const key = JSON.stringify(applied.commands);
    if (this.fixes.has(key)) return true;
    this.trials--;
    const plan = yield* unlessRefused(() => decide(this.state, applied.commands, this.now));
    const starts = plan ? this.runningIn(plan.state) - this.running : 0;
    if (!plan || starts <= 0) return false;
    if (!(yield* this.isWanted(applied.commands, plan))) return true;
    const steps = stepsOf(this.state, proposal, applied.force);
    const words = steps.map(({ summary }) => summary).join(", and ");
    const why = proposal.coversAhead ? ", since other waiting work is served first" : "";
    this.fixes.set(key, {
      summary: `${words.charAt(0).toUpperCase()}${words.slice(1)}${why}.`,
      commands: steps.flatMap(({ commands }) => commands),
      costs: steps.flatMap(({ cost }) => cost ?? []),
      effects: plan.effects,
      starts,
    });
    return true;
  }
}

/** The least disruptive first. Empty if the bounded search finds none. */
export function* fixesFor(diagnosis: Diagnosis, now: number, isWanted: FixFilter): Steps<Fix[]> {
  const search = new Search(diagnosis, now, isWanted);
  const needsNode = !diagnosis.seat || diagnosis.breaches.some(({ role }) => role === ROOT_ROLE);
  const ofRoom = [
    ...(needsNode ? activations(diagnosis) : []),
    ...releases(diagnosis),
    ...releasesUnderLimits(diagnosis),
    ...reservings(diagnosis),
    ...lowerGuarantees(diagnosis),
    ...(yield* clearings(diagnosis, now)),
  ];
  // The empty proposal grows into higher limits, a new node, or both.
  for (const seed of [
    ...ofRoom.slice(0, MOST_FIXES - 2),
    NO_PROPOSAL,
    ...(diagnosis.examiner.task.pinnedTo === null ? [] : enlargements(diagnosis)),
    ...relaxations(diagnosis),
    ...shrinkings(diagnosis),
  ]) {
    if (!search.isDone) yield* search.pursue(seed, seed === NO_PROPOSAL);
  }
  const freed = unbound(diagnosis);
  for (const seed of [
    ...enlargements(diagnosis),
    ...relaxations(diagnosis),
    ...(freed ? [freed] : []),
  ]) {
    if (search.fixes.size === 0) yield* search.pursue(seed, true);
  }
  if (search.fixes.size === 0) {
    const { requests: size, ports } = diagnosis.examiner.task.spec;
    yield* search.coverAhead(freed ?? NO_PROPOSAL, { like: undefined, ports, size });
  }
  const stops = ({ effects }: Fix): number => Math.sign(effects.stopped.length);
  return [...search.fixes.values()].sort((one, two) => stops(one) - stops(two));
}
