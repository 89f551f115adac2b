/** One beat of the playing demo: some of its batch tasks end, and others arrive. */
import { hasReplicaSets } from "@/lib/engine/partitions";
import { tasksOf } from "@/lib/engine/read";
import type { ClusterState, WorkloadBook } from "@/lib/engine/state";
import type { CommandInput } from "@/lib/model/commands";
import { EVERY_NODE } from "@/lib/model/records";

/** A task runs for about this many beats. */
const LIFE = 6;

/** Arrivals never take a workload past this. */
export const MOST_REPLICAS = 96;

interface Stream {
  readonly workload: string;
  readonly role: string;
  /** How many tasks it wants in all, given how many run now. */
  readonly wants: (running: number, now: number) => number;
}

/** From 0 to 1 and back. */
function wave(now: number, seconds: number): number {
  return (1 - Math.cos((2 * Math.PI * now) / (1000 * seconds))) / 2;
}

const STREAMS: readonly Stream[] = [
  // Each tier always has a queue, so that only the weights decide between them.
  ...Object.entries({ low: 17, medium: 23, high: 29 }).map(([tier, seconds]): Stream => ({
    workload: `spark-${tier}`,
    role: `analytics/${tier}`,
    wants: (running, now) => running + 8 + Math.round(8 * wave(now, seconds)),
  })),
  // Builds come in rushes, from below the guarantee to past the limit.
  {
    workload: "jenkins-agent",
    role: "ci/jenkins",
    wants: (_running, now) => 3 + Math.round(11 * wave(now, 40)),
  },
];

function beatOf(book: WorkloadBook, { workload, wants }: Stream, now: number): CommandInput[] {
  const ending = tasksOf(book)
    .filter(({ node }) => node !== null)
    .sort((one, two) => (one.startedAt ?? 0) - (two.startedAt ?? 0))
    .slice(0, Math.ceil(book.running / LIFE));
  const left = book.running + book.pending - ending.length;
  const replicas = Math.max(left, Math.min(wants(book.running, now), MOST_REPLICAS));
  return [
    ...ending.map(({ index }): CommandInput => ({ type: "finishTask", workload, index })),
    { type: "scaleWorkload", workload, replicas },
  ];
}

/** It adds no workload, and leaves out one that has been removed or made into something else. */
export function demandOn(state: ClusterState, now: number): CommandInput[] {
  return STREAMS.flatMap((stream) => {
    const book = state.workloads.get(stream.workload);
    if (book?.record.role !== stream.role) return [];
    const canFinish = book.record.replicas !== EVERY_NODE && !hasReplicaSets(book.record);
    return canFinish ? beatOf(book, stream, now) : [];
  });
}
