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

export const DOMAIN_RULES = ["adaptive", "maxDifference", "quorumSafe"] as const;
export type DomainRule = (typeof DOMAIN_RULES)[number];

export const NO_CEILING = -1;

const NOT_A_BUFFER = "A buffer is a fraction from 0 and below 1: write 0.2 for 20%";
const NOT_OVERBOOKING = `Overbooking is a fraction from 0 to 100, or ${NO_CEILING} for no ceiling`;

const metricSchema = z
  .strictObject({
    weight: z.number().min(0).max(1_000_000).describe("Its part in balancing; 0 leaves it out."),
    balancingThreshold: z
      .number()
      .min(0)
      .max(1_000_000)
      .describe("The ratio of the most to the least loaded node above which it is rebalanced."),
    activityThreshold: z
      .number()
      .min(0)
      .max(1e12)
      .describe("The load, in cores or MiB, that a node must be above for it to be rebalanced."),
    defragment: z
      .boolean()
      .describe("Whether it is packed onto few nodes, rather than evened out."),
    buffer: z
      .number(NOT_A_BUFFER)
      .min(0, NOT_A_BUFFER)
      .max(1 - 1 / RATIO_SCALE, NOT_A_BUFFER)
      .overwrite(toRatio)
      .describe(
        "The fraction of each node's capacity that is used only when nothing else will do.",
      ),
    overbooking: z
      .number(NOT_OVERBOOKING)
      .max(100, NOT_OVERBOOKING)
      .refine((fraction) => fraction >= 0 || fraction === NO_CEILING, NOT_OVERBOOKING)
      .overwrite(toRatio)
      .describe("The fraction above each node's capacity that is used when nothing else will do."),
  })
  .partial()
  .refine(({ buffer, overbooking }) => !buffer || !overbooking, {
    path: ["overbooking"],
    error: "A resource takes a buffer or overbooking, never both",
  });

export type MetricSettings = Readonly<Required<z.output<typeof metricSchema>>>;

export const DEFAULT_METRIC: MetricSettings = {
  weight: 1,
  balancingThreshold: 1,
  activityThreshold: 0,
  defragment: false,
  buffer: 0,
  overbooking: 0,
};

export const settingsSchema = z.strictObject({
  strategy: z.enum(STRATEGIES).describe("How a node is chosen among those that fit."),
  cpuPercentage: fractionField.describe("The fraction of a machine's cores that work may use."),
  memoryPercentage: fractionField.describe("The fraction of a machine's memory that work may use."),
  systemPercentage: z
    .number(NOT_A_FRACTION)
    .min(0, NOT_A_FRACTION)
    .max(1, NOT_A_FRACTION)
    .overwrite(toRatio)
    .describe(
      "The fraction of a machine that its system is taken to need. No placement counts it.",
    ),
  detectCapacity: z.boolean().describe("Whether a node's machine size counts."),
  percentageAppliesToManual: z.boolean().describe("Whether the fractions cut manual capacity too."),
  quotaCountsPending: z.boolean().describe("Whether pending tasks count against a role's limit."),
  countsPods: z
    .boolean()
    .describe(
      "Whether a task takes one of `pods`, and a node has 110, unless it is put otherwise.",
    ),
  loadMetrics: z
    .array(resourceNameField)
    .max(LIMITS.resourceNames, `Past the limit of ${LIMITS.resourceNames} resources`)
    .describe("Resources that are unlimited on a node that does not list them."),
  idleReservationHours: z
    .number()
    .positive()
    .max(100_000)
    .describe("How long a reservation may go unused before that is a finding."),
  metrics: z
    .record(resourceNameField, metricSchema, {
      error: (issue) => (issue.code === "invalid_key" ? issue.issues[0]?.message : undefined),
    })
    .refine(
      (metrics) => Object.keys(metrics).length <= LIMITS.resourceNames,
      `Past the limit of ${LIMITS.resourceNames} resources`,
    )
    .describe("By resource, its ceilings and how it is rebalanced. The whole map is replaced."),
  faultDomainRule: z.enum(DOMAIN_RULES).describe("How replicas are spread over fault domains."),
  upgradeDomainRule: z.enum(DOMAIN_RULES).describe("How replicas are spread over upgrade domains."),
  autoRebalance: z.boolean().describe("Whether an edit that crosses a threshold also rebalances."),
  preventTransientOvercommit: z
    .boolean()
    .describe("Whether a rebalance may not count on room that one of its own moves frees."),
  allowRepairsDuringUpgrade: z
    .boolean()
    .describe("Whether a rebalance may move an upgrading workload's tasks to mend a broken rule."),
  enforceCapacities: z
    .boolean()
    .describe("Whether the runtime caps all of a node's tasks together at its capacity."),
});

export type Settings = Readonly<z.output<typeof settingsSchema>>;

export const DEFAULT_SETTINGS: Settings = {
  strategy: "spread",
  cpuPercentage: 0.8,
  memoryPercentage: 0.8,
  systemPercentage: 0.1,
  detectCapacity: true,
  percentageAppliesToManual: false,
  quotaCountsPending: false,
  countsPods: false,
  loadMetrics: [],
  idleReservationHours: 24,
  metrics: {},
  faultDomainRule: "adaptive",
  upgradeDomainRule: "adaptive",
  autoRebalance: false,
  preventTransientOvercommit: false,
  allowRepairsDuringUpgrade: true,
  enforceCapacities: false,
};

export function metricOf({ metrics }: Settings, resource: string): MetricSettings {
  return { ...DEFAULT_METRIC, ...metrics[resource] };
}
