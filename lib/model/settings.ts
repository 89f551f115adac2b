import { z } from "zod";
import { RATIO_SCALE, resourceNameField, toRatio } from "./fields";
import { LIMITS } from "./limits";

export const STRATEGIES = ["spread", "pack"] as const;
export type Strategy = (typeof STRATEGIES)[number];

const NOT_A_FRACTION = "A percentage is a fraction above 0 and up to 1: write 0.8 for 80%";

const fractionField = z
  .number(NOT_A_FRACTION)
  .min(1 / RATIO_SCALE, NOT_A_FRACTION)
  .max(1, NOT_A_FRACTION)
  .overwrite(toRatio);

export const settingsSchema = z.strictObject({
  strategy: z.enum(STRATEGIES).describe("How a node is chosen among those that fit."),
  cpuPercentage: fractionField.describe("The fraction of a machine's cores that work may use."),
  memoryPercentage: fractionField.describe("The fraction of a machine's memory that work may use."),
  detectCapacity: z.boolean().describe("Whether a node's machine size counts."),
  percentageAppliesToManual: z.boolean().describe("Whether the fractions cut manual capacity too."),
  quotaCountsPending: z.boolean().describe("Whether pending tasks count against a role's limit."),
  loadMetrics: z
    .array(resourceNameField)
    .max(LIMITS.resourceNames, `Past the limit of ${LIMITS.resourceNames} resources`)
    .describe("Resources that are unlimited on a node that does not list them."),
  idleReservationHours: z
    .number()
    .positive()
    .max(100_000)
    .describe("How long a reservation may go unused before that is a finding."),
});

export type Settings = Readonly<z.output<typeof settingsSchema>>;

export const DEFAULT_SETTINGS: Settings = {
  strategy: "spread",
  cpuPercentage: 0.8,
  memoryPercentage: 0.8,
  detectCapacity: true,
  percentageAppliesToManual: false,
  quotaCountsPending: false,
  loadMetrics: [],
  idleReservationHours: 24,
};
