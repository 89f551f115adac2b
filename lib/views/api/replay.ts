/** A replay's measurements as the API gives them: times in seconds, and shares as fractions. */
import { z } from "zod";
import type { RoleLog } from "@/lib/engine/replay/recorder";
import type { Trial } from "@/lib/engine/replay/replay";
import { SECOND } from "@/lib/model/spans";
import type { Steps } from "@/lib/model/steps";
import { importOutcomeSchema } from "./schemas";

/** How many equal parts of the time each series has. */
const PARTS = 120;

const series = z.array(z.number()).describe("The mean over each `step` of the time.");
const percentile = z.number().nullable().describe("Null if the task at that rank never starts.");

const waitsSchema = z.object({
  tasks: z.int(),
  neverStarted: z.int().describe("Still pending at the end, or refused."),
  refused: z.int().describe("By a limit, where pending tasks count against it."),
  waitP50: percentile,
  waitP95: percentile,
  waitMean: z.number().nullable().describe("Of the tasks that start. Null if none does."),
});

const roleSchema = waitsSchema.extend({
  role: z.string(),
  timeAtLimit: z.number(),
  meanShare: z.number(),
  peakShare: z.number(),
  peakPending: z.int(),
  share: series,
  limit: z
    .array(z.number().nullable())
    .describe("Its own limit on the resource that it asks most of, as a share. Null for none."),
  pending: series,
});

const trialSchema = waitsSchema.extend({
  name: z.string(),
  changedAt: z.array(z.number()).describe("When it is changed, after the start."),
  endedAt: z.number().describe("Its last event. Its means are over the time until then."),
  roles: z.array(roleSchema),
  use: z.array(z.object({ resource: z.string(), mean: z.number(), peak: z.number(), series })),
});

export const replayResultSchema = z
  .object({
    revision: z.int().describe("Of the cluster that it started from."),
    existing: z.enum(["keep", "clear"]),
    jobs: z.int(),
    seconds: z.number().describe("Until the later policy ends. Every series covers this time."),
    step: z.number(),
    policies: z.array(trialSchema),
    diagnostics: importOutcomeSchema.shape.diagnostics,
  })
  .meta({ id: "Replay" });

export type ReplayResult = z.output<typeof replayResultSchema>;
export type TrialItem = z.output<typeof trialSchema>;
export type RoleTrialItem = z.output<typeof roleSchema>;
type Waits = z.output<typeof waitsSchema>;

const rounded = (value: number): number => Number(value.toPrecision(6));
const inSeconds = (milliseconds: number): number => Math.round(milliseconds) / SECOND;

/** A task that never starts ranks after all that do, so that starving work cannot flatter a policy. */
function waitsOf(logs: readonly RoleLog[]): Waits {
  const waits = Float64Array.from(logs.flatMap((log) => log.waits)).sort();
  const tasks = logs.reduce((sum, { demand }) => sum + demand.tasks, 0);
  const rank = (percent: number): number | null => {
    const wait = waits[Math.ceil((percent * tasks) / 100) - 1];
    return wait === undefined ? null : inSeconds(wait);
  };
  const total = waits.reduce((sum, wait) => sum + wait, 0);
  return {
    tasks,
    neverStarted: tasks - waits.length,
    refused: logs.reduce((sum, { refused }) => sum + refused, 0),
    waitP50: rank(50),
    waitP95: rank(95),
    waitMean: waits.length > 0 ? inSeconds(total / waits.length) : null,
  };
}

function roleItem(log: RoleLog, ownEnd: number, end: number): RoleTrialItem {
  return {
    role: log.demand.role,
    ...waitsOf([log]),
    timeAtLimit: inSeconds(log.atLimit.mean(ownEnd) * ownEnd),
    meanShare: rounded(log.share.mean(ownEnd)),
    peakShare: rounded(log.share.peak),
    peakPending: log.waiting.peak,
    share: log.share.means(end, PARTS).map(rounded),
    limit: log.limit.means(end, PARTS).map((share) => (share < Infinity ? rounded(share) : null)),
    pending: log.waiting.means(end, PARTS).map(rounded),
  };
}

export function* measurementsOf(
  trials: readonly Trial[],
): Steps<Pick<ReplayResult, "seconds" | "step" | "policies">> {
  const end = Math.max(SECOND, ...trials.map((trial) => trial.end));
  const policies: TrialItem[] = [];
  for (const { policy, recorder, end: endedAt } of trials) {
    const logs = [...recorder.roles.values()];
    // Over one and the same time, the same work would give every policy the same means.
    const ownEnd = Math.max(1, endedAt);
    const roles: RoleTrialItem[] = [];
    for (const log of logs) {
      roles.push(roleItem(log, ownEnd, end));
      yield;
    }
    const changedAt = new Set(policy.changes.flatMap(({ at }) => (at > 0 ? inSeconds(at) : [])));
    policies.push({
      name: policy.name,
      ...waitsOf(logs),
      changedAt: [...changedAt].sort((one, two) => one - two),
      endedAt: inSeconds(endedAt),
      roles,
      use: [...recorder.use].map(([resource, gauge]) => ({
        resource,
        mean: rounded(gauge.mean(ownEnd)),
        peak: rounded(gauge.peak),
        series: gauge.means(end, PARTS).map(rounded),
      })),
    });
  }
  return { seconds: inSeconds(end), step: end / SECOND / PARTS, policies };
}
