import { z } from "zod";
import type { Access } from "@/lib/access/access";
import { taskNamed, workloadNamed } from "@/lib/engine/commands/edit";
import { aheadOf } from "@/lib/engine/explain/ahead";
import { CAUSES, type Diagnosis, diagnose } from "@/lib/engine/explain/diagnosis";
import { funnelOf } from "@/lib/engine/explain/funnel";
import { describeMiss } from "@/lib/engine/explain/misses";
import { reasonsOf } from "@/lib/engine/explain/reasons";
import { cordonedSeatOf, notModelled, unmodelledIn } from "@/lib/engine/explain/unmodelled";
import { whereaboutsOf } from "@/lib/engine/explain/whereabouts";
import { SUBJECT_KINDS } from "@/lib/engine/findings/finding";
import { firstPending } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { publicAmounts } from "@/lib/model/amounts";
import { tasksIn } from "@/lib/model/audit";
import type { Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import { linkTo } from "../links";
import { behind, effectListSeen } from "../seen";
import { fixesSeen, type FixItem } from "./fixes";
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
  unmodelled: z
    .array(z.string())
    .readonly()
    .optional()
    .describe("What its platform also goes by, so that it only may fit."),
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
    requests: z
      .array(z.object({ summary: z.string(), role: z.string(), limit: amounts, starts: z.int() }))
      .describe("With a subtree grant, fixes that only an operator can make, as quota requests."),
  })
  .meta({ id: "Explanation" });

export type Explanation = Omit<z.output<typeof explanationSchema>, "fixes"> & { fixes: FixItem[] };

const MAY_START =
  "Nothing that Apportion knows of is in its way, so its own platform may be about to start it.";

function mayFit(diagnosis: Diagnosis): Pick<Obstacle, "message" | "unmodelled"> | undefined {
  const { causes, seat, examiner } = diagnosis;
  const cordoned = seat || causes.includes("gated") ? undefined : cordonedSeatOf(diagnosis);
  const node = cordoned ?? (causes.length === 0 ? seat?.node.record.name : undefined);
  const unmodelled = [
    ...unmodelledIn(examiner.task.spec),
    ...(cordoned ? ["a toleration of cordons"] : []),
  ];
  if (node === undefined || unmodelled.length === 0) return undefined;
  return {
    message: `It may fit: ${node} has room for it. But it uses ${notModelled(unmodelled)}.`,
    unmodelled,
  };
}

export function obstacleOf(diagnosis: Diagnosis, sight: Sight): Obstacle {
  const { state, causes, examiner, eligible, seat } = diagnosis;
  const reasons = reasonsOf(diagnosis, sight).map(({ holders, ...reason }) => ({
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
    ...mayFit(diagnosis),
    causes,
    reasons,
    funnel: funnelOf(diagnosis),
    nearest: (seat ? [] : nearest).map((verdict) => ({
      node: verdict.node.record.name,
      short: publicAmounts(verdict.lacks),
      message: describeMiss(state, examiner.task, verdict, sight),
    })),
  };
}

export function* explanationOf(
  seen: ClusterState,
  { workload, index, fixes: wantsFixes }: z.output<typeof explainQuerySchema>,
  now: number,
  asker?: Access,
): Steps<Explanation> {
  const [book, { whole: state, sight }] = [workloadNamed(seen, workload), behind(seen)];
  const task = index === undefined ? firstPending(book) : taskNamed(state, { workload, index });
  const calm = {
    workload,
    index: task?.index,
    code: null,
    causes: [],
    reasons: [],
    funnel: [],
    nearest: [],
    fixes: [],
    requests: [],
    ahead: { tasks: 0, workloads: 0, first: [] },
  };
  if (!task) return { ...calm, message: `No task of ${workload} is waiting.` };
  const { node } = task;
  if (node !== null) {
    const { sentences, diagnosis } = yield* whereaboutsOf(state, { ...task, node }, now, sight);
    return { ...calm, node, message: sentences.join(" "), funnel: funnelOf(diagnosis) };
  }

  const diagnosis = yield* diagnose(state, task);
  const ahead = yield* aheadOf(state, workload);

  return {
    ...calm,
    ...obstacleOf(diagnosis, sight),
    ahead: {
      tasks: tasksIn(ahead),
      workloads: ahead.length,
      first: effectListSeen(ahead, sight).slice(0, NAMED),
    },
    ...(wantsFixes &&
      diagnosis.causes.length > 0 &&
      !diagnosis.causes.includes("gated") &&
      (yield* fixesSeen(diagnosis, now, sight, asker))),
  };
}
