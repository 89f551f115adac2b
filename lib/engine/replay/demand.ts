/** From streams of jobs to the jobs themselves, drawn once so that every policy meets the same ones. */
import { LIMITS } from "@/lib/model/limits";
import type { Job, Stream, Variation } from "@/lib/model/replay";
import { seededFractions } from "@/lib/model/seeded";
import { pace, type Steps } from "@/lib/model/steps";
import { requireAtMost } from "../commands/edit";

/** The part of its period that a burst lasts. */
const BURST_WIDTH = 0.1;

/** From an even fraction to a multiple of the average duration. */
const MULTIPLES: Record<Variation, (fraction: number) => number> = {
  exponential: (fraction) => -Math.log(1 - fraction),
  uniform: (fraction) => 0.5 + fraction,
  fixed: () => 1,
};

function requireReplayable(jobs: number, tasks: number, field?: string): void {
  requireAtMost(jobs, LIMITS.replayJobs, "jobs in a replay", field);
  requireAtMost(tasks, LIMITS.replayTasks, "tasks in a replay", field);
}

function arrivalOf({ over, bursts, jobs }: Stream, job: number, fraction: number): number {
  if (bursts === undefined) return fraction * over;
  return ((Math.floor((job * bursts) / jobs) + fraction * BURST_WIDTH) * over) / bursts;
}

export function* drawJobs(streams: readonly Stream[], seed: number): Steps<Job[]> {
  const total = (count: (stream: Stream) => number): number =>
    streams.reduce((sum, stream) => sum + count(stream), 0);
  requireReplayable(
    total(({ jobs }) => jobs),
    total(({ jobs, tasks }) => jobs * tasks),
    "demand",
  );
  const seeds = seededFractions(seed);
  const jobs: Job[] = [];
  for (const stream of streams) {
    // A sequence of its own, so that editing one stream leaves the others' jobs as they were.
    const draw = seededFractions(seeds() * 2 ** 32);
    const { role, requests, tasks, duration, variation } = stream;
    const ask = { role, requests };
    yield* pace(new Array<undefined>(stream.jobs).keys(), (job) => {
      const at = Math.round(arrivalOf(stream, job, draw()));
      const durations = Array.from({ length: tasks }, () =>
        Math.round(duration * MULTIPLES[variation](draw())),
      );
      jobs.push({ at, ask, durations });
    });
  }
  return jobs;
}
