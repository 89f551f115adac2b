/** The shapes of the API's replies. The views are typed by them, and the OpenAPI document is made of them. */
import { z } from "zod";
import { FINDING_KINDS, SUBJECT_KINDS } from "@/lib/engine/findings/finding";
import { UNLIMITED } from "@/lib/model/amounts";
import { fabricReadingSchema } from "@/lib/model/fabric-readings";
import { CSV_KINDS } from "@/lib/model/imports";
import { marathonReadingSchema, snapshotReadingSchema, talliesSchema } from "@/lib/model/readings";
import { moveSchema, rebalanceReportSchema } from "@/lib/model/rebalancing";
import {
  EVERY_NODE,
  HOSTS,
  MODES,
  NODE_STATES,
  OPERATING_SYSTEMS,
  RESERVATION_KINDS,
  SEPARATIONS,
} from "@/lib/model/records";
import { settingsSchema } from "@/lib/model/settings";
import { TAINT_EFFECTS } from "@/lib/model/taints";

export const amounts = z.record(z.string(), z.number()).meta({
  id: "Amounts",
  description: "By resource, in cores and MiB. What is unset is left out.",
});
const writtenLimits = z.record(z.string(), z.union([z.number(), z.literal(UNLIMITED)]));
const ports = z.array(z.object({ begin: z.int(), end: z.int() })).readonly();
const labels = z.record(z.string(), z.string());
const time = z.iso.datetime();
const names = z.array(z.string()).readonly();

export const resourceUseSchema = z
  .object({
    capacity: z.number().optional().describe("Left out where it is unlimited."),
    requested: z.number(),
    limits: z.number().describe("The sum of the limits that are set."),
    uncapped: z.int().describe("Running tasks with no ceiling."),
    reserved: z.number().describe("All that is set aside, used or idle."),
    free: z.number().optional().describe("Unreserved room that can take work now."),
  })
  .meta({ id: "ResourceUse" });
export type ResourceUse = z.output<typeof resourceUseSchema>;

const nodeTypeSchema = z
  .object({ name: z.string(), capacity: amounts, machine: amounts, labels })
  .meta({ id: "NodeType" });
export type NodeTypeItem = z.output<typeof nodeTypeSchema>;

const taint = z.object({
  key: z.string(),
  value: z.string().optional(),
  effect: z.enum(TAINT_EFFECTS),
});

export const clusterSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    mode: z
      .enum(MODES)
      .describe("The engine places a managed cluster's work. An observed one is a mirror."),
    mirror: z
      .object({
        platform: z.string(),
        at: time.describe("When it was last refreshed."),
        live: z.boolean().describe("Whether that was by a connector."),
      })
      .optional(),
    demo: z
      .object({ playing: z.boolean().describe("Whether simulated work is coming and going.") })
      .optional()
      .describe("Only on the cluster that a new database starts with."),
    revision: z.int(),
    settled: z
      .boolean()
      .describe("No placement is due. Always so, since a write is stored with its placement."),
    settings: z.object(settingsSchema.shape),
    nodeTypes: z.array(nodeTypeSchema),
    counts: z.object({ nodes: z.int(), workloads: z.int(), running: z.int(), pending: z.int() }),
    resources: z.record(z.string(), resourceUseSchema),
  })
  .meta({ id: "Cluster" });
export type ClusterItem = z.output<typeof clusterSchema>;

export const nodeSchema = z
  .object({
    name: z.string(),
    agentId: z.string(),
    state: z.enum(NODE_STATES),
    capacity: amounts.describe("The manual capacity, as written."),
    machine: amounts,
    ports,
    labels,
    faultDomain: z.string().optional(),
    upgradeDomain: z.string().optional(),
    nodeType: z.string().optional(),
    os: z.enum(OPERATING_SYSTEMS).optional(),
    taints: z.array(taint).readonly(),
    used: amounts
      .optional()
      .describe("Measured, the system's own use included. Left out where there is no sample."),
    tasks: z.int(),
    resources: z.record(z.string(), resourceUseSchema),
  })
  .meta({ id: "Node" });
export type NodeItem = z.output<typeof nodeSchema>;

export const roleSchema = z
  .object({
    path: z.string(),
    weight: z.number(),
    guarantee: amounts,
    limit: amounts,
    expiresAt: time.optional().describe("When the quota gives way to the one before it."),
    rules: z
      .object({ require: names, maxLimitRatio: z.number().optional() })
      .optional()
      .describe("As `setRequestRules` gave them."),
    resourceQuotas: z
      .array(
        z.object({
          quota: z.string(),
          scopes: z.string(),
          key: z.string(),
          hard: z.number(),
          used: z.number().optional(),
        }),
      )
      .optional()
      .describe("Of a Kubernetes namespace, every key of its quotas, in cores and MiB."),
    requested: amounts,
    consumed: amounts,
    limits: amounts.describe("The sum of its running tasks' own limits, which no quota counts."),
    uncapped: z
      .record(z.string(), z.int())
      .describe("For CPU and memory, running tasks with no ceiling."),
    pendingRequests: amounts.describe("The requests of pending tasks."),
    owed: amounts.describe("What is held back to meet its subtree's guarantees."),
    running: z.int(),
    pending: z.int(),
  })
  .meta({ id: "Role", description: "From `requested` on, each figure covers the subtree." });
export type RoleItem = z.output<typeof roleSchema>;

export const shareSchema = z
  .object({
    role: z.string(),
    own: z.boolean().describe("A parent's own work, which competes among its children."),
    resource: z.string(),
    weight: z.number(),
    dueBusy: z.number().optional().describe("With everyone busy. Left out where it is unlimited."),
    dueToday: z.number().describe("At today's demand."),
    holding: z.number(),
  })
  .meta({ id: "Share" });
export type ShareItem = z.output<typeof shareSchema>;

export const reservationSchema = z
  .object({
    id: z.string(),
    node: z.string(),
    role: z.string(),
    kind: z.enum(RESERVATION_KINDS),
    resources: amounts,
    ports,
    labels,
    principal: z.string().optional(),
    refines: z
      .array(
        z.object({
          role: z.string(),
          kind: z.enum(RESERVATION_KINDS),
          labels,
          principal: z.string().optional(),
        }),
      )
      .readonly()
      .optional()
      .describe("The claims beneath its own, the outermost role's first."),
    note: z.string().optional(),
    expiresAt: time.optional(),
    idle: amounts,
    idleSince: time.optional().describe("Left out while a task uses it."),
  })
  .meta({ id: "Reservation" });
export type ReservationItem = z.output<typeof reservationSchema>;

const container = z.object({
  name: z.string(),
  cpuShares: z.int().optional(),
  host: z.enum(HOSTS).optional(),
  settings: z.record(z.string(), z.int()).optional(),
  requests: amounts,
});

export const workloadSchema = z
  .object({
    name: z.string(),
    role: z.string(),
    replicas: z.union([z.int(), z.literal(EVERY_NODE)]),
    running: z.int(),
    pending: z.int(),
    requests: amounts,
    limits: amounts.describe("A resource in which its tasks are uncapped is left out."),
    containers: z.array(container.extend({ limits: amounts })),
    ports,
    process: z.string().optional(),
    acceptedRoles: names.optional(),
    constraint: z.string().optional(),
    tolerations: z
      .array(taint.partial().extend({ operator: z.enum(["Equal", "Exists"]) }))
      .readonly()
      .optional(),
    apart: z.enum(SEPARATIONS).optional(),
    spread: z
      .array(z.object({ by: z.string(), most: z.int().optional() }))
      .readonly()
      .optional(),
    partitions: z.int(),
    primaryRequests: amounts.optional().describe("Set where each partition has a primary."),
    upgrading: z.boolean(),
    scheduler: z.string().optional(),
    hostsScheduler: z.string().optional(),
    written: z
      .object({
        requests: amounts,
        limits: writtenLimits,
        containers: z.array(container.extend({ limits: writtenLimits })),
      })
      .describe("The amounts as `putWorkload` gave them."),
  })
  .meta({ id: "Workload", description: "Amounts are the effective ones, per task." });
export type WorkloadItem = z.output<typeof workloadSchema>;

export const taskSchema = z
  .object({
    workload: z.string(),
    index: z.int(),
    node: z.string().nullable().describe("Null while pending."),
    role: z.string(),
    partition: z.int().optional().describe("From 0, where the workload has several."),
    primary: z.boolean().optional().describe("Where the workload has primaries."),
    requests: amounts,
    ports,
    submittedAt: time,
    startedAt: time.nullable(),
  })
  .meta({ id: "Task" });
export type TaskItem = z.output<typeof taskSchema>;

export const findingSchema = z
  .object({
    kind: z.enum(FINDING_KINDS),
    severity: z.enum(["critical", "warning", "notice"]),
    message: z.string(),
    remedy: z.string(),
    subject: z.object({ kind: z.enum(SUBJECT_KINDS), name: z.string() }),
    resource: z.string().optional(),
    link: z.string().describe("The page that shows its cause."),
  })
  .meta({ id: "Finding" });
export type FindingItem = z.output<typeof findingSchema>;

const anyRecord = z.looseObject({});

export const editsSchema = z.array(
  z.object({
    kind: z.string(),
    key: z.string(),
    before: anyRecord.nullable(),
    after: anyRecord.nullable(),
  }),
);

export const auditSchema = z
  .object({
    revision: z.int(),
    at: time,
    actor: z.string(),
    summary: z.string(),
    reason: z.string().optional(),
    isPart: z.literal(true).optional().describe("The rest of it is outside the caller's grants."),
    commands: z.array(anyRecord).describe("At most the first 200."),
    commandCount: z.int(),
    edits: editsSchema.describe("At most the first 200 records that changed."),
    editCount: z.int(),
    tasks: z.object({ started: z.int(), stopped: z.int(), moved: z.int() }),
  })
  .meta({ id: "AuditEntry" });

export const effectListSchema = z
  .array(z.object({ workload: z.string(), role: z.string(), count: z.int() }))
  .readonly();

export const effectsSchema = z
  .object({ started: effectListSchema, stopped: effectListSchema, moved: effectListSchema })
  .meta({ id: "Effects" });

export const outcomeSchema = z
  .object({
    revision: z.int().describe("The new revision; for a dry run, the one that it was tried on."),
    digest: z.string(),
    effects: effectsSchema,
    reservations: names.describe("The id that each `reserve` made or added to, in order."),
    moves: z
      .array(moveSchema)
      .readonly()
      .describe("Those of rebalancing, in an order in which they can be made one at a time."),
    rebalances: z.array(rebalanceReportSchema).describe("One for each `rebalance` command."),
  })
  .meta({ id: "Outcome" });
export type Outcome = z.output<typeof outcomeSchema>;

const diagnostics = z
  .array(
    z.object({
      severity: z.enum(["error", "warning", "info"]),
      file: z.string(),
      line: z.int().optional(),
      message: z.string(),
    }),
  )
  .readonly();

export const importOutcomeSchema = outcomeSchema
  .extend({
    diagnostics,
    files: z
      .array(
        z.object({
          file: z.string(),
          kind: z.enum(CSV_KINDS),
          rows: z.int(),
          columns: z
            .array(
              z.object({
                header: z.string(),
                meaning: z.string().nullable(),
                example: z.string().optional(),
              }),
            )
            .readonly(),
          ...talliesSchema.shape,
        }),
      )
      .readonly(),
    serviceFabric: fabricReadingSchema.optional(),
    snapshot: snapshotReadingSchema.optional(),
    marathon: marathonReadingSchema.optional(),
    cluster: clusterSchema.describe("The cluster as the import leaves it."),
  })
  .meta({ id: "ImportOutcome" });
export type ImportOutcome = z.output<typeof importOutcomeSchema>;

export const failureSchema = z
  .object({
    error: z.object({
      code: z.string(),
      message: z.string(),
      detail: z.string().describe("The cause alone, without its place."),
      command: z.int().optional().describe("The position of the refused command, from 0."),
      field: z.string().optional(),
    }),
    preview: outcomeSchema.optional().describe("With `stale-preview`: what it would do now."),
    diagnostics: diagnostics.optional(),
    serviceFabric: fabricReadingSchema.optional(),
  })
  .meta({ id: "Failure" });
export type Failure = z.output<typeof failureSchema>;
