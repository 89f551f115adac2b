/** The engine's front door: from a state and an edit to a plan, changing nothing. */
import type { Effects } from "@/lib/model/audit";
import type { Command } from "@/lib/model/commands";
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

function* settle(base: ClusterState, edited: Draft, now: number): Steps<Plan> {
  yield* tidyBooks(edited);
  const state = fork(edited);
  yield* placePending(state, now, base.cluster.lastSubmission);
  yield* tidyBooks(state);
  requireWithinLimits(state);
  yield* noteIdleReservations(base, state, now);
  state.cluster = { ...state.cluster, revision: base.cluster.revision + 1 };
  return { base, edited, state, ...(yield* compareStates(base, state)), createdReservations: [] };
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
  };
  yield* applyCommands(editing, commands);
  const plan = yield* settle(base, draft, now);
  checkAdmissions(editing, plan.state);
  return { ...plan, createdReservations: editing.createdReservations };
}

/** Ends the quotas and reservations that are due, then places whatever can start. */
export function* decideExpiry(base: ClusterState, now: number): Steps<Plan> {
  const draft = fork(base);
  yield* lapseDue(draft, now);
  return yield* settle(base, draft, now);
}
