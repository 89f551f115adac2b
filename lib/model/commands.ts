/** Every edit is a batch of these. The schemas validate the API's input and generate its reference. */
import { z } from "zod";
import { containerSettingsField } from "./container-settings";
import {
  amountsField,
  constraintField,
  taintsField,
  tolerationsField,
  gracePeriodField,
  labelsField,
  limitsField,
  nameField,
  portsField,
  resourceNameField,
  roleField,
  spreadField,
  textField,
  timeField,
  weightField,
} from "./fields";
import { LIMITS } from "./limits";
import { GOALS } from "./rebalancing";
import {
  EVERY_NODE,
  HOSTS,
  NODE_STATES,
  OPERATING_SYSTEMS,
  RESERVATION_KINDS,
  SEPARATIONS,
} from "./records";
import { DEFAULT_ROLE } from "./role-path";
import { settingsSchema } from "./settings";

const reservingRoleField = roleField
  .refine(
    (role) => role !== DEFAULT_ROLE,
    "Nothing can be reserved for *, which stands for unreserved room",
  )
  .describe("A path such as `eng/ci`.");

const nodeSize = {
  capacity: amountsField.optional().describe("What work may use, as written."),
  machine: amountsField.optional().describe("Its size, to which the cluster's percentages apply."),
};

const putNode = z
  .strictObject({
    type: z.literal("putNode"),
    name: nameField,
    ...nodeSize,
    ports: portsField.optional().describe("Those that it offers; 1025 to 32000 by default."),
    labels: labelsField.optional(),
    faultDomain: nameField.optional().describe("A path such as `fd:/dc1/rack2`."),
    upgradeDomain: nameField.optional(),
    agentId: nameField.optional().describe("Its id in Mesos's calls; its name by default."),
    nodeType: nameField
      .optional()
      .describe("Its type supplies each amount and label that the node does not give."),
    os: z.enum(OPERATING_SYSTEMS).optional(),
    taints: taintsField.optional(),
  })
  .describe("Adds or replaces a node, which keeps its state, tasks and reservations.");

const putNodeType = z
  .strictObject({
    type: z.literal("putNodeType"),
    name: nameField,
    ...nodeSize,
    labels: labelsField.optional(),
  })
  .describe(
    "Adds or replaces a node type. Each amount or label that changes does so on all its nodes.",
  );

const removeNodeType = z
  .strictObject({ type: z.literal("removeNodeType"), nodeType: nameField })
  .describe("Removes a node type that no node has.");

const labelNode = z
  .strictObject({
    type: z.literal("labelNode"),
    node: nameField,
    set: labelsField.optional(),
    remove: z
      .array(nameField)
      .max(LIMITS.labels, `Past the limit of ${LIMITS.labels} labels`)
      .optional(),
  })
  .describe("Sets and removes labels, leaving the rest of the node as it is.");

const setNodeState = z
  .strictObject({
    type: z.literal("setNodeState"),
    node: nameField,
    state: z.enum(NODE_STATES),
    gracePeriod: gracePeriodField.optional(),
  })
  .describe("A cordoned node takes no more tasks; a drained or down one also sends its own back.");

const removeNode = z
  .strictObject({ type: z.literal("removeNode"), node: nameField })
  .describe("Sends the node's tasks back to be placed, and drops its reservations.");

const setQuota = z
  .strictObject({
    type: z.literal("setQuota"),
    role: roleField,
    guarantee: amountsField.optional().describe("Kept available, even while the role is idle."),
    limit: amountsField.optional().describe("The most that its subtree may consume."),
    force: z
      .boolean()
      .optional()
      .describe(
        "Allows guarantees past the capacity or their parent's quota, or a limit below use.",
      ),
    expiresAt: timeField.optional().describe("When the quota before it returns."),
    amend: z
      .boolean()
      .optional()
      .describe("Takes the place of the temporary quota in force, rather than lying on top of it."),
  })
  .describe("Replaces both amounts. Giving neither removes the quota.");

const setWeight = z
  .strictObject({ type: z.literal("setWeight"), role: roleField, weight: weightField.nullable() })
  .describe("Sets the role's weight among its siblings, up to 1,000,000. Null returns it to 1.");

export const requiredRequestsField = z
  .array(resourceNameField)
  .max(LIMITS.resourceNames, `Past the limit of ${LIMITS.resourceNames} resources`);

export const limitRatioField = z
  .number()
  .min(1, "A limit is never below its request, so this is 1 or more");

const setRequestRules = z
  .strictObject({
    type: z.literal("setRequestRules"),
    role: roleField,
    require: requiredRequestsField
      .optional()
      .describe("Each task must request some of each of these."),
    maxLimitRatio: limitRatioField
      .optional()
      .describe("Each task needs CPU and memory limits of at most so many times its requests."),
  })
  .describe(
    "Replaces the rules for new and changed work of the subtree. Giving neither removes them.",
  );

const claim = z.strictObject({
  role: reservingRoleField,
  kind: z.enum(RESERVATION_KINDS).default("dynamic"),
  labels: labelsField.default({}),
  principal: nameField.optional(),
});

export const claimsField = z
  .array(claim)
  .min(1)
  .max(LIMITS.roleDepth, `Past the limit of ${LIMITS.roleDepth} levels`);

const reserve = z
  .strictObject({
    type: z.literal("reserve"),
    node: nameField,
    role: reservingRoleField,
    resources: amountsField.describe("What is set aside. For ports alone, give `{}`."),
    ports: portsField.optional(),
    kind: z.enum(RESERVATION_KINDS).optional().describe("`dynamic` by default."),
    principal: nameField.optional().describe("Who made it, in Mesos's word."),
    labels: labelsField.optional(),
    expiresAt: timeField.optional().describe("When it lapses. Its tasks then stay, unreserved."),
    note: textField.optional(),
    refines: claimsField
      .optional()
      .describe(
        "Takes its room from an ancestor's reservation: that one's `refines`, then its own claim.",
      ),
    merge: z
      .boolean()
      .optional()
      .describe("Adds to an equal reservation on the node, if there is one."),
  })
  .describe("Sets free room on one node aside for a role and its descendants.");

const updateReservation = z
  .strictObject({
    type: z.literal("updateReservation"),
    id: nameField,
    role: reservingRoleField.optional(),
    resources: amountsField.optional(),
    ports: portsField.optional(),
    principal: nameField.nullable().optional(),
    labels: labelsField.optional(),
    expiresAt: timeField.nullable().optional(),
    note: textField.nullable().optional(),
  })
  .describe("Replaces each field that is given. Null clears one.");

const unreserve = z
  .strictObject({
    type: z.literal("unreserve"),
    id: nameField,
    resources: amountsField.optional(),
    ports: portsField.optional(),
    levels: z
      .int()
      .min(1)
      .optional()
      .describe("For a refinement, how many claims to lift; 1 by default."),
  })
  .describe("Releases the resources and ports given, or with neither the whole reservation.");

const container = z.strictObject({
  name: nameField,
  cpuShares: z.int().min(0).max(1_000_000_000).optional().describe("Its part of the CPU limit."),
  requests: amountsField.optional(),
  limits: limitsField.optional(),
  host: z.enum(HOSTS).optional().describe("Whether it runs as a plain process or in a container."),
  settings: containerSettingsField.optional(),
});

const NOT_REPLICAS = `Replicas are a whole number from 0, or "${EVERY_NODE}"`;

const putWorkload = z
  .strictObject({
    type: z.literal("putWorkload"),
    name: nameField,
    role: roleField.optional().describe("Whose it is; `*` by default."),
    replicas: z
      .union(
        [z.number().min(0, NOT_REPLICAS).multipleOf(1, NOT_REPLICAS), z.literal(EVERY_NODE)],
        NOT_REPLICAS,
      )
      .optional()
      .describe("1 by default."),
    requests: amountsField.optional().describe("What placement counts for each task."),
    limits: limitsField.optional().describe('Each task\'s ceilings. A value may be "unlimited".'),
    containers: z
      .array(container)
      .max(LIMITS.containers, `Past the limit of ${LIMITS.containers} containers`)
      .optional(),
    ports: portsField.optional().describe("Those that each task holds on its node."),
    process: nameField
      .optional()
      .describe("Tasks that name one process are charged its CPU and memory once per node."),
    acceptedRoles: z
      .array(roleField)
      .min(1)
      .max(LIMITS.roleDepth + 1, `Past the limit of ${LIMITS.roleDepth + 1} pools`)
      .optional()
      .describe("The pools it may use: `*` for unreserved room, a role for its reservations."),
    constraint: constraintField.optional(),
    tolerations: tolerationsField.optional(),
    apart: z
      .enum(SEPARATIONS)
      .optional()
      .describe("Keeps a partition's replicas on separate nodes, or also by the domain rules."),
    spread: spreadField.optional(),
    partitions: z
      .int()
      .min(1)
      .max(LIMITS.replicas, `Past the limit of ${LIMITS.replicas} partitions`)
      .optional()
      .describe(
        "Divides `replicas` into equal sets. With `everyNode`, each node gets one of each.",
      ),
    primaryRequests: amountsField
      .optional()
      .describe("Gives each partition a primary, which requests these in place of its `requests`."),
    upgrading: z.boolean().optional().describe("While it is, rebalancing spares it."),
    scheduler: nameField.optional().describe("What runs it: a framework, in Mesos's word."),
    hostsScheduler: nameField.optional().describe("The scheduler that its own tasks are."),
    node: nameField
      .optional()
      .describe("Records that its tasks already run on this node, even if that overfills it."),
  })
  .describe("Adds or replaces a workload.");

export { putWorkload as putWorkloadSchema };

const scaleWorkload = z
  .strictObject({
    type: z.literal("scaleWorkload"),
    workload: nameField,
    replicas: putWorkload.shape.replicas.unwrap(),
  })
  .describe("Changes the number of replicas, leaving the rest of the workload as it is.");

const setUpgrading = z
  .strictObject({ type: z.literal("setUpgrading"), workload: nameField, upgrading: z.boolean() })
  .describe("Marks a workload as being upgraded, so that rebalancing spares it.");

const removeWorkload = z
  .strictObject({ type: z.literal("removeWorkload"), workload: nameField })
  .describe("Ends all its tasks.");

const finishTask = z
  .strictObject({ type: z.literal("finishTask"), workload: nameField, index: z.int().min(0) })
  .describe("Ends one task and lowers `replicas`.");

const moveTask = z
  .strictObject({
    type: z.literal("moveTask"),
    workload: nameField,
    index: z.int().min(0),
    node: nameField,
  })
  .describe("Moves a running task to a node on which it could start.");

const updateSettings = z
  .strictObject({ type: z.literal("updateSettings"), settings: settingsSchema.partial() })
  .describe("Merges into the cluster's settings.");

const NOT_MOVES = "The most moves are a whole number from 0";

const rebalance = z
  .strictObject({
    type: z.literal("rebalance"),
    goal: z.enum(GOALS),
    maxMoves: z
      .int(NOT_MOVES)
      .min(0, NOT_MOVES)
      .optional()
      .describe("The most moves, repairs included."),
    resources: z
      .array(resourceNameField)
      .min(1, "Name at least one resource, or leave this out")
      .max(LIMITS.resourceNames, `Past the limit of ${LIMITS.resourceNames} resources`)
      .optional()
      .describe("What to even out or pack, in place of what the settings mark for that."),
    force: z.boolean().optional().describe("Goes ahead whatever the thresholds say."),
  })
  .describe("Repairs overfull nodes and broken rules, then evens out load or packs it.");

export const commandSchema = z.discriminatedUnion("type", [
  putNode,
  putNodeType,
  removeNodeType,
  labelNode,
  setNodeState,
  removeNode,
  setQuota,
  setWeight,
  setRequestRules,
  reserve,
  updateReservation,
  unreserve,
  putWorkload,
  scaleWorkload,
  setUpgrading,
  removeWorkload,
  finishTask,
  moveTask,
  updateSettings,
  rebalance,
]);

/** A command as callers write it, in cores and MiB. */
export type CommandInput = z.input<typeof commandSchema>;

/** A validated command, in stored units. */
export type Command = z.output<typeof commandSchema>;

export type CommandOf<Type extends Command["type"]> = Extract<Command, { type: Type }>;

export type InputOf<Type extends Command["type"]> = Extract<CommandInput, { type: Type }>;
