/** The engine's front door: from a state and an edit to a plan, changing nothing. */
import type { Effects } from "@/lib/model/audit";
import type { Command } from "@/lib/model/commands";
import type { Move } from "@/lib/model/rebalancing";
import type { ClusterRecord, RecordChanges } from "@/lib/model/records";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import { type Sight, WHOLE_SIGHT } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import { tidyBooks } from "./books/tidy";
import { applyCommands, requireWithinLimits } from "./commands/apply";
import type { Editing } from "./commands/edit";
import { ProcessRoster } from "./commands/processes";
import { checkAdmissions } from "./commands/quota-checks";
import { findEffects } from "./effects";
import { lapseDue } from "./expiry";
import { noteIdleReservations } from "./idle-clocks";
import { type Focus, type Hindsight, placePending } from "./placement/place";
import { stuckAfter } from "./placement/standstill";
import { taskAt } from "./read";
import { isUnstartedIn, rebalanceByItself } from "./rebalance/automatic";
import { moveOf, type Rebalancing } from "./rebalance/shift";
import { compareStates, findTaskChanges } from "./records";
import { type ClusterState, type Draft, emptyState, fork } from "./state";

export interface Plan {
  readonly base: ClusterState;
  /** After the edit and before placement. */
  readonly edited: ClusterState;
  /** The next revision. */
  readonly state: ClusterState;
  readonly changes: RecordChanges;
  readonly effects: Effects;
  readonly createdReservations: readonly string[];
  /** In an order in which they can be made one at a time. */
  readonly moves: readonly Move[];
  readonly rebalancings: readonly Rebalancing[];
}

/** A cluster at revision 0, which exists once a first plan on it is committed. */
export function newCluster(
  identity: Pick<ClusterRecord, "id" | "incarnation" | "name" | "createdAt">,
): ClusterState {
  return emptyState({
    ...identity,
    mode: "managed",
    settings: DEFAULT_SETTINGS,
    nodeTypes: [],
    revision: 0,
    lastSubmission: 0,
    lastReservation: 0,
  });
}

/** The plan that takes `base` to a state that was made some other way than by commands. */
export function* planBetween(
  base: ClusterState,
  edited: ClusterState,
  state: ClusterState,
): Steps<Plan> {
  const nothingAsked = { createdReservations: [], moves: [], rebalancings: [] };
  return { base, edited, state, ...(yield* compareStates(base, state)), ...nothingAsked };
}

export function* placed(
  before: Draft,
  now: number,
  hindsight: Hindsight,
  focus?: Focus,
): Steps<Draft> {
  yield* tidyBooks(before);
  const state = fork(before);
  yield* placePending(state, now, hindsight, focus);
  return state;
}

/** `asked` are the batch's own rebalances. `isEdit` is false where nothing at all was asked for. */
function* settle(
  base: ClusterState,
  edited: Draft,
  now: number,
  asked: readonly Rebalancing[],
  isEdit: boolean,
): Steps<Plan> {
  let state = yield* placed(edited, now, {
    lastTried: base.cluster.lastSubmission,
    isStuck: stuckAfter(base, edited),
  });
  const rebalancings = [...asked];
  let moves = asked.flatMap(({ shifts }) => shifts.map(moveOf));
  if (isEdit && asked.length === 0 && state.cluster.settings.autoRebalance) {
    const draft = fork(state);
    const rebalancing = yield* rebalanceByItself(base, edited, draft, now);
    if (rebalancing.shifts.length > 0) {
      rebalancings.push(rebalancing);
      moves = rebalancing.shifts.map(moveOf).filter((move) => !isUnstartedIn(edited, move));
      state = yield* placed(draft, now, { lastTried: draft.cluster.lastSubmission });
    }
  }
  state.isAtRest = true;
  requireWithinLimits(state);
  yield* noteIdleReservations(base, state, now);
  state.cluster = { ...state.cluster, revision: base.cluster.revision + 1 };
  return { ...(yield* planBetween(base, edited, state)), moves, rebalancings };
}

const baselines = new WeakMap<ClusterState, ClusterState>();

/**
 * What an edit is compared with: the state as no edit at all would leave it. That is the state
 * itself, unless it is a mirror with pending tasks that our rules would start.
 */
export function* baselineOf(state: ClusterState, now: number): Steps<ClusterState> {
  if (state.cluster.mode === "managed") return state;
  const known = baselines.get(state);
  if (known) return known;
  const baseline = yield* placed(fork(state), now, { lastTried: 0 });
  baseline.isAtRest = true;
  baselines.set(state, baseline);
  return baseline;
}

/** A task that runs nowhere yet does not move by being given another node. */
function* effectsOnMirror({ base, state }: Plan, now: number): Steps<Effects> {
  const changes = yield* findTaskChanges(yield* baselineOf(base, now), state);
  return yield* findEffects(
    changes.filter(({ before, after }) => {
      const real = before && taskAt(base, before);
      return !(before?.node && after?.node && real?.node === null);
    }),
  );
}

export function editingOf(
  base: ClusterState,
  draft: Draft,
  now: number,
  sight: Sight = WHOLE_SIGHT,
): Editing {
  return {
    base,
    draft,
    processes: new ProcessRoster(draft),
    now,
    sight,
    command: 0,
    capacitiesAreStale: false,
    quotaClaims: new Map(),
    submissions: new Map(),
    specs: new Map(),
    createdReservations: [],
    rebalancings: [],
  };
}

/** Applies the batch to a fork, and places nothing. Throws a refusal if any command is refused. */
export function* edit(
  base: ClusterState,
  commands: readonly Command[],
  now: number,
  sight?: Sight,
): Steps<Editing> {
  const editing = editingOf(base, fork(base), now, sight);
  yield* applyCommands(editing, commands);
  return editing;
}

/** Applies the batch, then places whatever can start. `sight` bears only on the words of a refusal. */
export function* decide(
  base: ClusterState,
  commands: readonly Command[],
  now: number,
  sight?: Sight,
): Steps<Plan> {
  const editing = yield* edit(base, commands, now, sight);
  const plan = yield* settle(base, editing.draft, now, editing.rebalancings, commands.length > 0);
  checkAdmissions(editing, plan.state);
  const effects =
    base.cluster.mode === "managed" ? plan.effects : yield* effectsOnMirror(plan, now);
  return { ...plan, effects, createdReservations: editing.createdReservations };
}

/** Ends the quotas and reservations that are due, then places whatever can start. */
export function* decideExpiry(base: ClusterState, now: number): Steps<Plan> {
  const draft = fork(base);
  yield* lapseDue(draft, now);
  return yield* settle(base, draft, now, [], true);
}
