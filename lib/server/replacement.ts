/** The plan that makes a cluster equal to an exported one. */
import { processKeyOf } from "@/lib/engine/charges";
import { requireWithinLimits } from "@/lib/engine/commands/apply";
import { requireSoundWorkload, requireWholeSets } from "@/lib/engine/commands/workload-checks";
import { decide, type Plan } from "@/lib/engine/decide";
import { effectsOf } from "@/lib/engine/effects";
import { changesBetween, restoreState, taskChanges } from "@/lib/engine/records";
import { type ClusterState, emptyState, fork, type NodeBook } from "@/lib/engine/state";
import { taskSpecOf } from "@/lib/engine/task-spec";
import { verify } from "@/lib/engine/verify";
import { locatedAt, requireThat } from "@/lib/formats/export/fault";
import type { ExportedRecords } from "@/lib/formats/export/schema";
import { pace, type Steps } from "@/lib/model/steps";

function* planBetween(base: ClusterState, edited: ClusterState, state: ClusterState): Steps<Plan> {
  const tasks = taskChanges(base, state);
  yield;
  const changes = changesBetween(base, state, tasks);
  yield;
  const nothingAsked = { createdReservations: [], moves: [], rebalancings: [] };
  return { base, edited, state, changes, effects: effectsOf(tasks), ...nothingAsked };
}

function requireHosts({ record, tasks }: NodeBook): void {
  const guests = [...tasks].filter(({ guest }) => guest);
  if (guests.length === 0) return;
  const hosted = new Set(
    [...tasks].flatMap(({ guest, spec }) => (guest ? [] : processKeyOf(spec))),
  );
  const stray = guests.find(({ spec }) => !hosted.has(processKeyOf(spec)));
  const problem = `node ${record.name}: ${stray?.workload} is a guest of a process that is not there`;
  requireThat(!stray, "tasks", problem);
}

/** The records as a state under `base`'s identity, refused unless the engine could have made them. */
export function* soundState(base: ClusterState, records: ExportedRecords): Steps<ClusterState> {
  yield* pace(records.workloads.entries(), ([at, workload]) =>
    locatedAt(`workloads[${at}]`, () => {
      requireSoundWorkload(workload, taskSpecOf(workload));
      requireWholeSets(workload);
    }),
  );
  const cluster = { ...base.cluster, ...records.cluster };
  const state = yield* restoreState({ ...records, cluster });
  requireWithinLimits(fork(state));
  yield* pace(state.nodes.values(), requireHosts);
  const [fault] = yield* verify(yield* planBetween(emptyState(cluster), state, state));
  requireThat(fault === undefined, "tasks", fault ?? "");
  return state;
}

/** Placement finds nothing to do in a file as it was exported, but someone may have edited it. */
export function* decideReplacement(
  base: ClusterState,
  imported: ClusterState,
  now: number,
): Steps<Plan> {
  const { edited, state } = yield* decide(imported, [], now);
  return yield* planBetween(base, edited, state);
}
