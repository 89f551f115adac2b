/** What a replay is asked: a demand, and the policies to run it under. Times are milliseconds from its start. */
import { z } from "zod";
import { type CommandOf, commandSchema } from "./commands";
import { amountsField, countField, nameField, roleField } from "./fields";
import { LIMITS } from "./limits";
import { parseSpan } from "./spans";

export const PRESETS = ["spark", "jenkins"] as const;
export type Preset = (typeof PRESETS)[number];

const VARIATIONS = ["exponential", "uniform", "fixed"] as const;
export type Variation = (typeof VARIATIONS)[number];

const spanField = z
  .union([z.number(), z.string()], 'A length of time is in seconds, or text such as "10m"')
  .transform((input, context) => {
    const span = parseSpan(String(input));
    if (!span.ok) context.addIssue(span.problem);
    return span.ok ? span.value : 0;
  })
  .meta({ description: 'Seconds, or text with units: "10m", "1h 30m".' });

export const streamSchema = z
  .strictObject({
    role: roleField,
    jobs: countField(LIMITS.replayJobs, "jobs"),
    tasks: countField(LIMITS.replayTasksPerJob, "tasks in a job")
      .default(1)
      .describe("In each job."),
    requests: amountsField,
    over: spanField.describe("The jobs arrive at random within this time."),
    bursts: countField(LIMITS.replayJobs, "bursts")
      .optional()
      .describe("Divides that time evenly. Jobs then arrive in the first tenth of each part."),
    duration: spanField.describe("How long a task runs, on average."),
    variation: z
      .enum(VARIATIONS)
      .default("exponential")
      .describe("How durations vary. `uniform` is from half of the average to one and a half."),
  })
  .describe("Jobs of one size, for one role.");

const POLICY_COMMANDS = ["setQuota", "setWeight", "updateSettings"] as const;

type CommandSchema = (typeof commandSchema.options)[number];
type PolicySchema = Extract<
  CommandSchema,
  { shape: { type: z.ZodLiteral<(typeof POLICY_COMMANDS)[number]> } }
>;

const policyCommandSchema = z.discriminatedUnion(
  "type",
  commandSchema.options.filter(({ shape }) =>
    POLICY_COMMANDS.some((type) => type === shape.type.value),
  ) as [PolicySchema, ...PolicySchema[]],
  `A policy is made of ${POLICY_COMMANDS.join(", ")}`,
);

const policySchema = z.strictObject({
  name: nameField,
  changes: z
    .array(z.strictObject({ at: spanField.prefault(0), command: policyCommandSchema }))
    .max(LIMITS.replayChanges, `Past the limit of ${LIMITS.replayChanges} changes in a policy`)
    .default([])
    .describe("On top of the cluster's own policy. Those at one time are one batch."),
});

export const policiesField = z
  .array(policySchema)
  .min(1, "Give one policy or two")
  .max(2, "Give one policy or two")
  .refine(([one, two]) => one?.name !== two?.name, {
    path: [1, "name"],
    error: "The two policies need different names",
  });

const NOT_A_SEED = "A seed is a whole number from 0 to 4,294,967,295";

export const replaySchema = z.strictObject({
  preset: z.enum(PRESETS).optional().describe("Supplies whatever else is left out."),
  demand: z
    .array(streamSchema)
    .min(1, "Give at least one stream of jobs")
    .max(LIMITS.replayRoles, `Past the limit of ${LIMITS.replayRoles} streams`)
    .optional(),
  policies: policiesField.optional().describe("By default one, which changes nothing."),
  existing: z
    .enum(["keep", "clear"], 'This is "keep" or "clear"')
    .optional()
    .describe("Whether the cluster's own workloads stay throughout, as they do by default."),
  seed: z
    .int(NOT_A_SEED)
    .min(0, NOT_A_SEED)
    .max(2 ** 32 - 1, NOT_A_SEED)
    .default(1)
    .describe("The same seed gives the same arrivals and durations."),
});

export type ReplayRequest = z.output<typeof replaySchema>;
export type Stream = z.output<typeof streamSchema>;
export type StreamInput = z.input<typeof streamSchema>;
export type Policy = z.output<typeof policySchema>;
export type PolicyInput = z.input<typeof policySchema>;

/** What each task of a job asks for. */
export type Ask = Pick<CommandOf<"putWorkload">, "ports" | "constraint" | "tolerations"> &
  Required<Pick<CommandOf<"putWorkload">, "role" | "requests">>;

/** Tasks that arrive together. */
export interface Job {
  readonly at: number;
  readonly ask: Ask;
  /** One for each task, from when it starts. Infinity for one that never ends. */
  readonly durations: readonly number[];
}
