/** The plan that makes a cluster equal to an exported one. */
import { processKeyOf } from "@/lib/engine/charges";
import { requireWithinLimits } from "@/lib/engine/commands/apply";
import { requireSoundWorkload, requireWholeSets } from "@/lib/engine/commands/workload-checks";
import { decide, type Plan, planBetween } from "@/lib/engine/decide";
import { taskCounts } from "@/lib/engine/read";
import { restoreState } from "@/lib/engine/records";
import { type ClusterState, emptyState, fork, type NodeBook } from "@/lib/engine/state";
import { taskSpecOf } from "@/lib/engine/task-spec";
import { verify } from "@/lib/engine/verify/plan";
import { locatedAt, requireThat } from "@/lib/formats/export/fault";
import type { ExportedRecords } from "@/lib/formats/export/schema";
import { counted, listed } from "@/lib/model/format";
import { Refusal } from "@/lib/model/refusal";
import { pace, type Steps } from "@/lib/model/steps";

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
  const { id, incarnation, revision } = base.cluster;
  const cluster = { ...records.cluster, id, incarnation, revision };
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
  if (imported.cluster.mode === "observed") {
    const state = fork(imported);
    state.cluster = { ...state.cluster, revision: base.cluster.revision + 1 };
    return yield* planBetween(base, state, state);
  }
  const { edited, state } = yield* decide(imported, [], now);
  return yield* planBetween(base, edited, state);
}

export function contentsOf(state: ClusterState): string {
  const { running, pending } = taskCounts(state);
  return listed([
    counted(state.nodes.size, "node"),
    counted(Math.max(0, state.roles.size - 1), "role"),
    counted(state.reservations.size, "reservation"),
    counted(state.workloads.size, "workload"),
    counted(running + pending, "task"),
  ]);
}

/** Most imports add to a cluster. One that takes its place must be told that it may. */
export function replacementWarning(base: ClusterState, replace: boolean): string | undefined {
  // A workload or a reservation names a role, so these two tables tell.
  if (base.nodes.size + base.roles.size === 0) return undefined;
  const holds = `The cluster "${base.cluster.id}" holds ${contentsOf(base)}`;
  if (replace) return `${holds}, all of which this replaces`;
  const message = `${holds}, and this would take its place. Import it under a new id, or give the option replace=true.`;
  throw new Refusal("already-exists", message);
}
