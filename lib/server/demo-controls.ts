/**
 * Making, playing and resetting the demo. Whether it plays is part of the cluster's record, so every
 * page and server knows, and the compare-and-swap on the revision makes each beat happen once.
 */
import { decide, newCluster, planBetween } from "@/lib/engine/decide";
import type { ClusterState } from "@/lib/engine/state";
import type { CommandInput } from "@/lib/model/commands";
import { type Demo, demoOf, PLAY_MINUTES } from "@/lib/model/demo";
import { isRefusal, Refusal } from "@/lib/model/refusal";
import { MINUTE } from "@/lib/model/spans";
import type { Steps } from "@/lib/model/steps";
import { clusterItem } from "@/lib/views/api/cluster";
import type { ClusterItem } from "@/lib/views/api/schemas";
import { parseCommands, requireUnborn } from "./changes";
import { DEMO, demoCommands } from "./demo";
import { demandOn } from "./demo-demand";
import type { Service } from "./service";
import type { Batch } from "./write-path";

/** A little under two of the server's ticks. */
const BEAT_MS = 900;

type DemoBatch = Batch<ClusterItem>;

function withDemo(state: ClusterState, demo: Demo): ClusterState {
  return { ...state, cluster: { ...state.cluster, demo } };
}

/** Ordinary commands, after which the cluster's record holds `demo`. */
function* batchOf(
  state: ClusterState,
  demo: Demo,
  summary: string,
  inputs: readonly CommandInput[] = [],
): Steps<DemoBatch> {
  const commands = yield* parseCommands(inputs);
  return {
    intent: [demo, ...commands],
    decide: (now) => decide(withDemo(state, demo), commands, now),
    inputs,
    summary,
    replyWith: (_outcome, after) => clusterItem(after),
  };
}

/** With no intent, nothing is stored. */
function* nothingFor(state: ClusterState, demo: Demo): Steps<DemoBatch> {
  return { ...(yield* batchOf(state, demo, "")), intent: [] };
}

/** The check is made on the very state that is written to, so no other cluster can slip in under the id. */
function writeDemo(
  service: Service,
  cluster: string,
  prepare: (state: ClusterState, demo: Demo) => Steps<DemoBatch>,
  reason?: string,
): Promise<ClusterItem> {
  return service.write({
    cluster,
    reason,
    prepare(state) {
      const demo = demoOf(state.cluster);
      if (demo) return prepare(state, demo);
      const message = `The cluster "${cluster}" is not the demo that came with this server, so it cannot be played or reset.`;
      throw new Refusal("not-demo", message);
    },
  });
}

export function createDemo(service: Service): Promise<ClusterItem> {
  return service.write({
    cluster: DEMO.id,
    createAs: DEMO.name,
    seeds: true,
    prepare(state) {
      requireUnborn(state);
      return batchOf(state, {}, "Created the cluster", demoCommands(service.now()));
    },
  });
}

/** One write, so that it is never seen half restored. */
export function resetDemo(service: Service, cluster: string): Promise<ClusterItem> {
  return writeDemo(service, cluster, function* (base) {
    const { id, incarnation, name, createdAt, revision } = base.cluster;
    const blank = newCluster({ id, incarnation, name, createdAt });
    const fresh = yield* batchOf(
      { ...blank, cluster: { ...blank.cluster, revision } },
      {},
      "Reset the demo",
      demoCommands(service.now()),
    );
    return {
      ...fresh,
      *decide(now, sight) {
        const { edited, state } = yield* fresh.decide(now, sight);
        return yield* planBetween(base, edited, state);
      },
    };
  });
}

export function playDemo(service: Service, cluster: string): Promise<ClusterItem> {
  return writeDemo(service, cluster, (state, demo) => {
    if (demo.play) return nothingFor(state, demo);
    const now = service.now();
    if (demandOn(state, now).length === 0) {
      const message = "The demo's Spark and Jenkins workloads are gone. Reset it to play it.";
      throw new Refusal("not-running", message);
    }
    const play = { until: now + PLAY_MINUTES * MINUTE, beatAt: now };
    return batchOf(state, { play }, "Started the demo's simulated work");
  });
}

export function pauseDemo(service: Service, id: string, reason?: string): Promise<ClusterItem> {
  const pause = (state: ClusterState, demo: Demo): Steps<DemoBatch> =>
    demo.play ? batchOf(state, {}, "Stopped the demo's simulated work") : nothingFor(state, demo);
  return writeDemo(service, id, pause, reason);
}

function isDue({ play }: Demo, now: number): boolean {
  return play !== undefined && now >= play.beatAt + BEAT_MS;
}

/** For the server's own tick. A beat leaves no entry in the audit trail, as one comes every second. */
export async function advanceDemo(service: Service, { cluster }: ClusterState): Promise<void> {
  if (!isDue(demoOf(cluster) ?? {}, service.now())) return;
  try {
    await writeDemo(service, cluster.id, function* (state, demo) {
      const [{ play }, now] = [demo, service.now()];
      if (!play || !isDue(demo, now)) return yield* nothingFor(state, demo);
      const beat =
        now < play.until
          ? batchOf(state, { play: { ...play, beatAt: now } }, "", demandOn(state, now))
          : batchOf(state, {}, "");
      return { ...(yield* beat), isRoutine: true };
    });
  } catch (error) {
    if (!isRefusal(error) || error.code === "unavailable") throw error;
    // An edit, such as a rule for requests, has ruled the arrivals out, and would do so at every beat.
    const now = await service.find(cluster.id);
    if (now && demoOf(now.cluster)) await pauseDemo(service, cluster.id, error.message);
  }
}
