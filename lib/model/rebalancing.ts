/** What a rebalance is asked for, and what it reports. */
import { z } from "zod";

export const GOALS = ["balance", "defragment"] as const;
export type Goal = (typeof GOALS)[number];

export const REPAIRS = [
  "constraint",
  "taint",
  "same-node",
  "spread",
  "fault-domain",
  "upgrade-domain",
  "overfull",
  "make-room",
] as const;
export type Repair = (typeof REPAIRS)[number];

const MOVE_REASONS = [...REPAIRS, ...GOALS] as const;
export type MoveReason = (typeof MOVE_REASONS)[number];

export const REASON_LABELS: Readonly<Record<MoveReason, string>> = {
  constraint: "Its node does not meet its constraint",
  taint: "Its node has a taint that evicts it",
  "same-node": "It shares a node with another replica",
  spread: "Its replicas are not spread as its rule asks",
  "fault-domain": "Its fault domain has too many replicas",
  "upgrade-domain": "Its upgrade domain has too many replicas",
  overfull: "Its node is overfull",
  "make-room": "Makes room for another move",
  balance: "Evens out the load",
  defragment: "Packs the work onto fewer nodes",
};

export const moveSchema = z
  .object({
    workload: z.string(),
    index: z.int(),
    from: z.string(),
    to: z.string(),
    reason: z.enum(MOVE_REASONS),
  })
  .meta({ id: "Move" });
export type Move = Readonly<z.output<typeof moveSchema>>;

const nodeLoad = z.object({
  node: z.string(),
  requested: z.number().describe("In cores or MiB."),
  level: z.number().describe("As a fraction of the node's capacity, or of `unlimitedAs`."),
});

const resourceSurvey = z.object({
  resource: z.string(),
  crossed: z.boolean().describe("Whether its thresholds call for a rebalance."),
  balancingThreshold: z.number(),
  activityThreshold: z.number(),
  nodes: z.int().describe("The active nodes that have some of it."),
  unlimitedAs: z.number().optional().describe("The size that an unlimited node is taken to have."),
  most: nodeLoad,
  least: nodeLoad,
  deviation: z.number().describe("The standard deviation of the levels."),
  levels: z.array(z.number()).describe("From the highest down; of many nodes, evenly spaced ones."),
});
export type ResourceSurvey = z.output<typeof resourceSurvey>;

const surveySchema = z
  .object({
    activeNodes: z.int(),
    nodesInUse: z.int().describe("Active, and running a task that is not on every node."),
    overfullNodes: z.int(),
    misplacedTasks: z.int().describe("Those that are part of breaking a rule."),
    resources: z.array(resourceSurvey),
  })
  .meta({ id: "Survey" });
export type Survey = z.output<typeof surveySchema>;

export const rebalanceReportSchema = z
  .object({
    goal: z.enum(GOALS),
    moves: z.int(),
    stoppedBy: z
      .enum(["maxMoves", "effort"])
      .optional()
      .describe("The bound that cut it short, so that another rebalance may find more."),
    before: surveySchema,
    after: surveySchema,
  })
  .meta({ id: "Rebalance" });
export type RebalanceReport = z.output<typeof rebalanceReportSchema>;
