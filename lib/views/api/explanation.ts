import { z } from "zod";
import { taskNamed, workloadNamed } from "@/lib/engine/commands/edit";
import { aheadOf } from "@/lib/engine/explain/ahead";
import { CAUSES, type Diagnosis, diagnose } from "@/lib/engine/explain/diagnosis";
import { funnelOf } from "@/lib/engine/explain/funnel";
import { describeMiss } from "@/lib/engine/explain/misses";
import { reasonsOf } from "@/lib/engine/explain/reasons";
import { whereaboutsOf } from "@/lib/engine/explain/whereabouts";
import { SUBJECT_KINDS } from "@/lib/engine/findings/finding";
import { type Fix, fixesFor } from "@/lib/engine/fixes/search";
import { tasksOf } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { publicAmounts } from "@/lib/model/amounts";
import { type Effect, tasksIn } from "@/lib/model/audit";
import type { CommandInput } from "@/lib/model/commands";
import { counted, listed } from "@/lib/model/format";
import type { Steps } from "@/lib/model/steps";
import { linkTo } from "../links";
import { amounts, effectListSchema, effectsSchema } from "./schemas";

const NAMED = 5;

export const explainQuerySchema = z.object({
  workload: z.string(),
  index: z.coerce
    .number()
    .int()
    .min(0)
    .optional()
    .describe("One task; by default the first that waits."),
  fixes: z.stringbool().default(true).describe("False leaves the search for fixes out."),
});

export const obstacleSchema = z.object({
  code: z
    .enum(CAUSES)
    .nullable()
    .describe("The first of `causes`. Null where nothing is in the way."),
  message: z.string(),
  causes: z.array(z.enum(CAUSES)).readonly(),
  reasons: z.array(
    z.object({
      code: z.enum(CAUSES),
      message: z.string(),
      holders: z.array(
        z.object({ kind: z.enum(SUBJECT_KINDS), name: z.string(), link: z.string() }),
      ),
    }),
  ),
  funnel: z.array(z.object({ check: z.string(), label: z.string(), left: z.int() })),
  nearest: z.array(z.object({ node: z.string(), short: amounts, message: z.string() })),
});
export type Obstacle = z.output<typeof obstacleSchema>;

export const explanationSchema = obstacleSchema
  .extend({
    workload: z.string(),
    index: z.int().optional(),
    node: z.string().optional().describe("Where the task runs, if it does."),
    ahead: z
      .object({ tasks: z.int(), workloads: z.int(), first: effectListSchema })
      .describe("Waiting work that is served before it in the fair order."),
    fixes: z.array(
      z.object({
        summary: z.string(),
        commands: z.array(z.looseObject({ type: z.string() })).readonly(),
        starts: z.int().describe("How many more of the workload's tasks then run."),
        costs: z.array(z.string()).describe("Whom it costs. Empty if nobody."),
        effects: effectsSchema,
      }),
    ),
  })
  .meta({ id: "Explanation" });

export interface FixItem extends Omit<Fix, "costs"> {
  readonly commands: readonly CommandInput[];
  readonly costs: string[];
}

export type Explanation = Omit<z.output<typeof explanationSchema>, "fixes"> & { fixes: FixItem[] };

const MAY_START =
  "Nothing that Apportion knows of is in its way, so its own platform may be about to start it.";

export function obstacleOf(diagnosis: Diagnosis): Obstacle {
  const { state, causes, examiner, eligible, seat } = diagnosis;
  const reasons = reasonsOf(diagnosis).map(({ holders, ...reason }) => ({
    ...reason,
    holders: holders.map((holder) => ({ ...holder, link: linkTo(state.cluster.id, holder) })),
  }));
  // A node that is too small is no near miss, unless all are.
  const nearest = eligible
    .slice(0, NAMED)
    .filter(({ failed }) => failed !== "size" || causes.includes("too-large"));
  return {
    code: causes[0] ?? null,
    message: reasons[0]?.message ?? MAY_START,
    causes,
    reasons,
    funnel: funnelOf(diagnosis),
    nearest: (seat ? [] : nearest).map((verdict) => ({
      node: verdict.node.record.name,
      short: publicAmounts(verdict.lacks),
      message: describeMiss(state, examiner.task, verdict),
    })),
  };
}

function fixItem(fix: Fix, workload: string): FixItem {
  const { stopped, moved } = fix.effects;
  const of = (effects: readonly Effect[]): string =>
    `${counted(tasksIn(effects), "task")} of ${listed([...effects.slice(0, NAMED).map((one) => `${one.workload} (${one.role})`), ...(effects.length > NAMED ? [counted(effects.length - NAMED, "other workload")] : [])])}`;
  const own = tasksIn(stopped.filter((one) => one.workload === workload));
  const others = stopped.filter((one) => one.workload !== workload);
  const costs = [
    ...fix.costs,
    ...(own > 0 ? [`It restarts ${counted(own, "running task")} of ${workload}.`] : []),
    ...(others.length > 0 ? [`It stops ${of(others)}.`] : []),
    ...(moved.length > 0 ? [`It moves ${of(moved)}.`] : []),
  ];
  return { ...fix, costs };
}

export function* explanationOf(
  state: ClusterState,
  { workload, index, fixes: wantsFixes }: z.output<typeof explainQuerySchema>,
  now: number,
): Steps<Explanation> {
  const book = workloadNamed(state, workload);
  const task =
    index === undefined
      ? tasksOf(book).find(({ node }) => node === null)
      : taskNamed(state, { workload, index });
  const calm = {
    ...{
      workload,
      index: task?.index,
      code: null,
      causes: [],
      reasons: [],
      funnel: [],
      nearest: [],
      fixes: [],
    },
    ahead: { tasks: 0, workloads: 0, first: [] },
  };
  if (!task) return { ...calm, message: `No task of ${workload} is waiting.` };
  const { node } = task;
  if (node !== null) {
    const { sentences, diagnosis } = yield* whereaboutsOf(state, { ...task, node }, now);
    return { ...calm, node, message: sentences.join(" "), funnel: funnelOf(diagnosis) };
  }

  const diagnosis = yield* diagnose(state, task);
  const ahead = yield* aheadOf(state, workload);
  const fixes = wantsFixes && diagnosis.causes.length > 0 ? yield* fixesFor(diagnosis, now) : [];
  return {
    ...calm,
    ...obstacleOf(diagnosis),
    ahead: { tasks: tasksIn(ahead), workloads: ahead.length, first: ahead.slice(0, NAMED) },
    fixes: fixes.map((fix) => fixItem(fix, workload)),
  };
}
