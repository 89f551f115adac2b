/** The engine's front door: from a state and an edit to a plan, changing nothing. */
import type { Effects } from "@/lib/model/audit";
import type { Command } from "@/lib/model/commands";
import type { Move } from "@/lib/model/rebalancing";
import type { ClusterRecord, RecordChanges } from "@/lib/model/records";
import { DEFAULT_SETTINGS } from "@/lib/model/settings";
import type { Steps } from "@/lib/model/steps";
import { tidyBooks } from "./books/tidy";
import { applyCommands, requireWithinLimits } from "./commands/apply";
import type { Editing } from "./commands/edit";
import { ProcessRoster } from "./commands/processes";
import { checkAdmissions } from "./commands/quota-checks";
import { noteIdleReservations } from "./commands/reservations";
import { lapseDue } from "./expiry";
import { placePending } from "./placement/place";
import { isUnstartedIn, rebalanceByItself } from "./rebalance/automatic";
import { moveOf, type Rebalancing } from "./rebalance/shift";
import { compareStates } from "./records";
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

function* placed(before: Draft, now: number, lastTried: number): Steps<Draft> {
  yield* tidyBooks(before);
  const state = fork(before);
  yield* placePending(state, now, lastTried);
  yield* tidyBooks(state);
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
  let state = yield* placed(edited, now, base.cluster.lastSubmission);
  const rebalancings = [...asked];
  let moves = asked.flatMap(({ shifts }) => shifts.map(moveOf));
  if (isEdit && asked.length === 0 && state.cluster.settings.autoRebalance) {
    const draft = fork(state);
    const rebalancing = yield* rebalanceByItself(base, edited, draft, now);
    if (rebalancing.shifts.length > 0) {
      rebalancings.push(rebalancing);
      moves = rebalancing.shifts.map(moveOf).filter((move) => !isUnstartedIn(edited, move));
      state = yield* placed(draft, now, draft.cluster.lastSubmission);
    }
  }
  requireWithinLimits(state);
  yield* noteIdleReservations(base, state, now);
  state.cluster = { ...state.cluster, revision: base.cluster.revision + 1 };
  const compared = yield* compareStates(base, state);
  return { base, edited, state, ...compared, createdReservations: [], moves, rebalancings };
}

/** Applies the batch, then places whatever can start. Throws a refusal if any command is refused. */
export function* decide(
  base: ClusterState,
  commands: readonly Command[],
  now: number,
): Steps<Plan> {
  const draft = fork(base);
  const editing: Editing = {
    base,
    draft,
    processes: new ProcessRoster(draft),
    now,
    command: 0,
    capacitiesAreStale: false,
    quotaClaims: new Map(),
    submissions: new Map(),
    specs: new Map(),
    createdReservations: [],
    rebalancings: [],
  };
  yield* applyCommands(editing, commands);
  const plan = yield* settle(base, draft, now, editing.rebalancings, commands.length > 0);
  checkAdmissions(editing, plan.state);
  return { ...plan, createdReservations: editing.createdReservations };
}

/** Ends the quotas and reservations that are due, then places whatever can start. */
export function* decideExpiry(base: ClusterState, now: number): Steps<Plan> {
  const draft = fork(base);
  yield* lapseDue(draft, now);
  return yield* settle(base, draft, now, [], true);
}
