import { z } from "zod";
import { workloadNamed } from "@/lib/engine/commands/edit";
import { workloadRecordOf } from "@/lib/engine/commands/workload-record";
import { howMany, type Room, unusedName } from "@/lib/engine/how-many";
import type { ClusterState } from "@/lib/engine/state";
import { putWorkloadSchema } from "@/lib/model/commands";
import { nameField } from "@/lib/model/fields";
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

export const fitSchema = z
  .object({
    count: z.int(),
    fit: z.int().describe("How many of them would run at once."),
    quotaAllows: z.int().optional().describe("At most `count`. Left out under no limit."),
    nodesAllow: z.int().describe("At most `count`. Room held for guarantees is not counted."),
    message: z.string(),
    next: obstacleSchema.optional().describe("What stops the next one."),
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
  return workloadRecordOf({ ...like, ...pools, ...changes, name, replicas: count });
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

function refusedBy(message: string): Obstacle {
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

export function* fitOf(state: ClusterState, question: Question, now: number): Steps<Fit> {
  const { count } = question;
  const [subject, { whole, sight }] = [subjectOf(state, question), behind(state)];
  if (!covers(sight, subject.role)) {
    throw new Refusal("forbidden", `You have no grant on ${subject.role}.`, { field: "role" });
  }
  const room = yield* howMany(whole, subject, count, now);
  const { next, ...figures } = room;
  return {
    count,
    ...figures,
    message: messageOf(count, room),
    next: typeof next === "string" ? refusedBy(next) : next && obstacleOf(next, sight),
  };
}
