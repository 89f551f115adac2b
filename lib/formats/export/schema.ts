/** The file that holds a whole cluster. Records are in their stored units, so nothing is rounded. */
import { z } from "zod";
import { claimsField, limitRatioField, requiredRequestsField } from "@/lib/model/commands";
import { containerSettingsField } from "@/lib/model/container-settings";
import {
  constraintField,
  taintsField,
  tolerationsField,
  gracePeriodField,
  labelsField,
  nameField,
  resourceNameField,
  roleField,
  spreadField,
  textField,
  weightField,
} from "@/lib/model/fields";
import { LIMITS } from "@/lib/model/limits";
import {
  type ClusterRecord,
  type ClusterRecords,
  EVERY_NODE,
  HOSTS,
  MODES,
  NODE_STATES,
  type NodeRecord,
  type NodeTypeRecord,
  OPERATING_SYSTEMS,
  type PlacementRules,
  PLATFORMS,
  SEPARATIONS,
  type Container,
  RESERVATION_KINDS,
  type ReservationRecord,
  type RoleRecord,
  type TaskSpec,
  type WorkloadRecord,
} from "@/lib/model/records";
import { DEFAULT_SETTINGS, settingsSchema } from "@/lib/model/settings";
import { measuredSchema, namespaceSchema, traitsSchema } from "./reported";
import {
  amounts,
  byResource,
  counter,
  limits,
  listOf,
  pastLimit,
  ports,
  type Shape,
  time,
  whole,
} from "./stored";

export const FORMAT = "apportion-cluster";
export const VERSION = 1;
export const TASKS_PER_RUN = 1_000;

type Identity = Pick<ClusterRecord, "id" | "incarnation" | "revision" | "demo">;

/** All of a cluster but what the server that holds it decides. */
export interface ExportedRecords extends Omit<ClusterRecords, "cluster"> {
  readonly cluster: Omit<ClusterRecord, keyof Identity>;
}

const acceptedRoles = listOf(roleField, LIMITS.roleDepth + 1, "accepted roles").min(1);

const placementRules = {
  constraint: constraintField.optional(),
  tolerations: tolerationsField.optional(),
  apart: z.enum(SEPARATIONS).optional(),
  spread: spreadField.optional(),
  partitions: whole.min(2).max(LIMITS.replicas).optional(),
} satisfies Shape<PlacementRules>;

const nodeTypeSchema = z.strictObject({
  name: nameField,
  capacity: amounts,
  machine: amounts,
  labels: labelsField,
} satisfies Shape<NodeTypeRecord>);

const containerSchema = z.strictObject({
  name: nameField,
  cpuShares: counter.optional(),
  requests: amounts,
  limits,
  host: z.enum(HOSTS).optional(),
  settings: containerSettingsField.optional(),
} satisfies Shape<Container>);

export const clusterSchema = z.strictObject({
  name: nameField,
  mode: z.enum(MODES),
  mirror: z
    .strictObject({ platform: z.enum(PLATFORMS), at: time, feed: nameField.optional() })
    .optional(),
  // A file lacks the settings that are newer than it.
  settings: z.preprocess(
    (given) =>
      given instanceof Object && !Array.isArray(given) ? { ...DEFAULT_SETTINGS, ...given } : given,
    settingsSchema,
  ),
  nodeTypes: listOf(nodeTypeSchema, LIMITS.nodeTypes, "node types").refine(
    (types) => new Set(types.map(({ name }) => name)).size === types.length,
    "A node type comes twice",
  ),
  createdAt: time,
  lastSubmission: counter,
  lastReservation: counter,
} satisfies Shape<ExportedRecords["cluster"]>);

export const nodeSchema = z.strictObject({
  name: nameField,
  agentId: nameField,
  state: z.enum(NODE_STATES),
  capacity: amounts,
  machine: amounts,
  ports,
  labels: labelsField,
  faultDomain: nameField.optional(),
  upgradeDomain: nameField.optional(),
  nodeType: nameField.optional(),
  os: z.enum(OPERATING_SYSTEMS).optional(),
  taints: taintsField.optional(),
  gracePeriod: gracePeriodField.optional(),
  used: amounts.optional(),
} satisfies Shape<NodeRecord>);

export const roleSchema = z.strictObject({
  path: roleField,
  weight: weightField.optional(),
  quotas: listOf(
    z.strictObject({ guarantee: amounts, limit: amounts, expiresAt: time.optional() }),
    LIMITS.stackedQuotas,
    "stacked quotas on a role",
  ),
  rules: z
    .strictObject({ require: requiredRequestsField, maxLimitRatio: limitRatioField.optional() })
    .optional(),
  namespace: namespaceSchema.optional(),
} satisfies Shape<RoleRecord>);

export const reservationSchema = z.strictObject({
  id: z.string().regex(/^r[1-9]\d{0,14}$/, 'An id is "r" and a number from 1'),
  node: nameField,
  role: roleField,
  kind: z.enum(RESERVATION_KINDS),
  resources: amounts,
  ports,
  labels: labelsField,
  principal: nameField.optional(),
  refines: claimsField.optional(),
  note: textField.optional(),
  expiresAt: time.optional(),
  createdAt: time,
  idleSince: time.optional(),
} satisfies Shape<ReservationRecord>);

export const workloadSchema = z.strictObject({
  name: nameField,
  role: roleField,
  replicas: z.union([
    whole.max(LIMITS.replicas, pastLimit(LIMITS.replicas, "replicas of a workload")),
    z.literal(EVERY_NODE),
  ]),
  requests: amounts,
  limits,
  containers: listOf(containerSchema, LIMITS.containers, "containers"),
  ports,
  process: nameField.optional(),
  acceptedRoles: acceptedRoles.optional(),
  ...placementRules,
  primaryRequests: amounts.optional(),
  upgrading: z.literal(true).optional(),
  scheduler: nameField.optional(),
  hostsScheduler: nameField.optional(),
  traits: traitsSchema.optional(),
  measured: measuredSchema.optional(),
} satisfies Shape<WorkloadRecord>);

/** Its amounts are sums over containers, and so may be more than one written amount. */
export const specSchema = z.strictObject({
  role: roleField,
  requests: byResource(whole),
  limits: byResource(whole),
  capped: listOf(resourceNameField, LIMITS.resourceNames, "resources"),
  ports,
  process: nameField.optional(),
  acceptedRoles: acceptedRoles.optional(),
  ...placementRules,
  traits: traitsSchema.optional(),
} satisfies Shape<TaskSpec>);

/** Tasks with consecutive indexes, from `index`, that differ only in their nodes. */
export const runSchema = z.strictObject({
  workload: z.string(),
  index: whole.max(LIMITS.replicas),
  spec: whole.describe("A position in `specs`."),
  submission: counter,
  submittedAt: time,
  startedAt: time.nullable(),
  guest: z.literal(true).optional(),
  draws: listOf(
    z.strictObject({ reservation: z.string(), amounts }),
    LIMITS.reservationsPerNode,
    "reservations on a node",
  ).optional(),
  nodes: listOf(z.string().nullable(), TASKS_PER_RUN, "tasks in a run").min(1),
  pinnedTo: z.array(z.string()).optional(),
});

export type Run = z.output<typeof runSchema>;

export const exportSchema = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  cluster: clusterSchema,
  nodes: z.array(nodeSchema),
  roles: z.array(roleSchema),
  reservations: z.array(reservationSchema),
  workloads: z.array(workloadSchema),
  specs: z.array(specSchema),
  tasks: z.array(runSchema),
});
