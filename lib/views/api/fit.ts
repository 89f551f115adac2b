import { z } from "zod";
import { workloadNamed } from "@/lib/engine/commands/edit";
import { asPods, workloadRecordOf } from "@/lib/engine/commands/workload-record";
import { notModelled, unmodelledIn } from "@/lib/engine/explain/unmodelled";
import { howMany, type Room, unusedName } from "@/lib/engine/how-many";
import type { ClusterState } from "@/lib/engine/state";
import { putWorkloadSchema } from "@/lib/model/commands";
import { nameField, roleField } from "@/lib/model/fields";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import type { WorkloadRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { putWorkloadOf } from "@/lib/model/restate";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { covers } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import { behind } from "../seen";
import { type Obstacle, obstacleOf, obstacleSchema } from "./explanation";

const NOT_A_COUNT = "The count is a whole number from 1";

export const fitQuestionSchema = putWorkloadSchema
  .omit({ type: true, name: true, replicas: true, node: true, upgrading: true })
  .extend({
    workload: nameField
      .optional()
      .describe("More tasks of this workload. With other fields, new work like it but for those."),
    count: z
      .int(NOT_A_COUNT)
      .min(1, NOT_A_COUNT)
      .max(LIMITS.replicas, `Past the limit of ${LIMITS.replicas} replicas`),
  })
  .describe("A size or an existing workload, a role and a count.");

export const manifestQuestionSchema = z.strictObject({
  manifest: z
    .string()
    .max(LIMITS.manifestCharacters, `Past the limit of ${LIMITS.manifestCharacters} characters`)
    .describe("A Deployment, StatefulSet, Job or Pod, as YAML or JSON."),
  count: fitQuestionSchema.shape.count.optional().describe("In place of its own replicas."),
  role: roleField.optional().describe("Its namespace, or that one's role, if it names none."),
});

export const fitSchema = z
  .object({
    count: z.int(),
    fit: z.int().describe("How many of them would run at once."),
    quotaAllows: z.int().optional().describe("At most `count`. Left out under no limit."),
    nodesAllow: z.int().describe("At most `count`. Room held for guarantees is not counted."),
    message: z.string(),
    next: obstacleSchema.optional().describe("What stops the next one."),
    unmodelled: z
      .array(z.string())
      .readonly()
      .optional()
      .describe("What its platform also goes by, so that they only may fit."),
    warnings: z
      .array(z.string())
      .optional()
      .describe("For a manifest: as when a rolling update's surge would not fit."),
  })
  .meta({ id: "Fit" });
export type Fit = z.output<typeof fitSchema>;

type Question = z.output<typeof fitQuestionSchema>;

function subjectOf(state: ClusterState, { workload, count, ...fields }: Question): WorkloadRecord {
  const name = unusedName(behind(state).whole, "the new work");
  if (workload === undefined) {
    if (fields.requests ?? fields.limits ?? fields.containers ?? fields.ports) {
      return workloadRecordOf({ type: "putWorkload", name, replicas: count, ...fields });
    }
    throw new Refusal("invalid", "Give the size of a task, or name a workload.", {
      field: "requests",
    });
  }
  const { record } = workloadNamed(state, workload);
  const given = Object.entries(fields).filter(
    ([field, value]) => value !== undefined && !(field === "role" && value === record.role),
  );
  if (given.length === 0) return record;
  const changes = Object.fromEntries(given);
  const pools = "role" in changes ? { acceptedRoles: undefined } : {};
  const like = putWorkloadSchema.parse(putWorkloadOf(record));
  const traits = record.traits && {
    unmodelled: record.traits.unmodelled,
    scopes: record.traits.scopes,
  };
  return { ...workloadRecordOf({ ...like, ...pools, ...changes, name, replicas: count }), traits };
}

function messageOf(count: number, { fit, quotaAllows, nodesAllow, next }: Room): string {
  if (fit === count) return count === 1 ? "It fits." : `All ${formatNumber(count)} fit.`;
  const some = (allowed: number): string =>
    allowed === 0
      ? "none"
      : allowed >= count && count > 1
        ? `all ${formatNumber(count)}`
        : formatNumber(allowed);
  const head = fit === 0 ? "None fit" : `${formatNumber(fit)} ${fit === 1 ? "fits" : "fit"}`;
  const quota =
    quotaAllows === undefined ? "no limit applies" : `quota allows ${some(quotaAllows)}`;
  const isOwed =
    typeof next === "object" &&
    next.causes.includes("guarantee-held") &&
    next.breaches.some(({ obstacle, role }) => obstacle === "held" && role === ROOT_ROLE);
  const owed = isOwed && nodesAllow === fit ? ", as their free room is owed to guarantees" : "";
  return `${head}: ${quota}, nodes allow ${some(nodesAllow)}${owed}.`;
}

export function refusedBy(message: string): Obstacle {
  const code = "quota-limit";
  return {
    code,
    message,
    causes: [code],
    reasons: [{ code, message, holders: [] }],
    funnel: [],
    nearest: [],
  };
}

export function requireSight(state: ClusterState, role: string): void {
  if (!covers(behind(state).sight, role))
    throw new Refusal("forbidden", `You have no grant on ${role}.`, { field: "role" });
}

export function answerOf(
  state: ClusterState,
  subject: WorkloadRecord,
  count: number,
  room: Room,
): Fit {
  const { next, ...figures } = room;
  const unmodelled = room.fit > 0 ? unmodelledIn(subject) : [];
  const sure = messageOf(count, room);
  return {
    count,
    ...figures,
    message:
      unmodelled.length === 0
        ? sure
        : `${sure.replace(/fits?\b/, "may fit")} It uses ${notModelled(unmodelled)}.`,
    next:
      typeof next === "string" ? refusedBy(next) : next && obstacleOf(next, behind(state).sight),
    ...(unmodelled.length > 0 && { unmodelled }),
  };
}

export function* fitOf(state: ClusterState, question: Question, now: number): Steps<Fit> {
  const [asked, { count }] = [subjectOf(state, question), question];
  requireSight(state, asked.role);
  const subject = asPods(state, asked);
  return answerOf(state, subject, count, yield* howMany(behind(state).whole, subject, count, now));
}
