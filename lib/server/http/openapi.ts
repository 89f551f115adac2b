/** The API's description, made of the schemas that validate its requests and type its replies. */
import { z } from "zod";
import {
  createDocument,
  type ZodOpenApiObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponseObject,
  type ZodOpenApiSchemaObject,
} from "zod-openapi";
import { exportSchema } from "@/lib/formats/export/schema";
import { draftBodySchema } from "@/lib/model/drafts";
import { CSV_KINDS } from "@/lib/model/imports";
import type { ListName } from "@/lib/model/lists";
import { API_ROOT } from "@/lib/model/paths";
import { replaySchema } from "@/lib/model/replay";
import { burstSchema } from "@/lib/views/api/burst";
import { draftSchema, draftTrialSchema } from "@/lib/views/api/drafts";
import { explainQuerySchema, explanationSchema } from "@/lib/views/api/explanation";
import { fitQuestionSchema, fitSchema, manifestQuestionSchema } from "@/lib/views/api/fit";
import { historyQuerySchema, historySchema, periodSchema } from "@/lib/views/api/history";
import { previewSchema } from "@/lib/views/api/impact-schema";
import { limitsSchema } from "@/lib/views/api/limits";
import { matchesQuerySchema, matchesSchema } from "@/lib/views/api/matches";
import { replayResultSchema } from "@/lib/views/api/replay";
import { reportSchema } from "@/lib/views/api/report";
import { schedulerSchema } from "@/lib/views/api/schedulers";
import * as replies from "@/lib/views/api/schemas";
import { useSchema } from "@/lib/views/api/use";
import { scriptSchema } from "@/lib/views/mesos/script";
import packageJson from "@/package.json";
import { changesSchema, newClusterSchema } from "../changes";
import { copySchema } from "../copy";
import { draftApplySchema } from "../draft-trials";
import { draftUpdateSchema } from "../drafts";
import { FILE_FIELDS, importOptionsSchema } from "../imports";
import { replayFormSchema } from "../replays";
import { undoSchema } from "../undo";
import { writeHeadersSchema, writeQuerySchema } from "./input";
import { listQuerySchema } from "./lists";
import { accessPaths } from "./openapi-access";
import { JSON_TYPE, type Operation, operation, pageOf, path, taking } from "./openapi-parts";
import { shellPaths } from "./openapi-shell";
import { formatQuerySchema, pageQuerySchema } from "./query";

/** For a route that takes `format`. */
function orCsv(get: Operation): { get: Operation } {
  const reply = get.responses["200"] as ZodOpenApiResponseObject;
  const content = { ...reply.content, "text/csv": { schema: z.string() } };
  return { get: { ...get, responses: { ...get.responses, 200: { ...reply, content } } } };
}

const LISTS: Record<ListName, [summary: string, item: z.ZodType]> = {
  nodes: ["Nodes", replies.nodeSchema],
  bursts: ["What each node's tasks get if all burst at once", burstSchema],
  roles: ["Roles, each after its parent", replies.roleSchema],
  shares: ["What each role is due of one resource", replies.shareSchema],
  reservations: ["Reservations", replies.reservationSchema],
  workloads: ["Workloads", replies.workloadSchema],
  tasks: ["Tasks", replies.taskSchema],
  limits: ["What each task's limits become in the runtime", limitsSchema],
  use: ["Measured use beside requests and limits", useSchema],
  schedulers: ["Schedulers, each with its roles", schedulerSchema],
  findings: ["Findings, the worst first", replies.findingSchema],
};

function listPaths(cluster: string): ZodOpenApiPathsObject {
  return Object.fromEntries(
    Object.entries(LISTS).map(([name, [summary, item]]) => {
      const requestParams = { path, query: listQuerySchema(name as ListName) };
      return [`${cluster}/${name}`, orCsv(operation(summary, pageOf(item), { requestParams }))];
    }),
  );
}

export function apiDescription(): ZodOpenApiObject {
  const cluster = `${API_ROOT}/clusters/{id}`;
  const files = Object.fromEntries(
    FILE_FIELDS.map((field) => [field, z.array(z.file()).optional()]),
  );
  // What is written is what the schema reads, not what it gives.
  const exportFile = z.toJSONSchema(exportSchema, { io: "input" }) as ZodOpenApiSchemaObject;
  const inCluster = { requestParams: { path } };
  const inDraft = { requestParams: { path: path.extend({ draft: z.string() }) } };
  return {
    openapi: "3.1.0",
    info: { title: "Apportion", version: packageJson.version },
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
    // Or none, with sign-in off.
    security: [{ token: [] }, {}],
    paths: {
      ...accessPaths(cluster),
      ...shellPaths(cluster),
      ...listPaths(cluster),
      [`${API_ROOT}/health`]: {
        get: operation("Whether the database answers", z.object({ status: z.literal("ok") }), {
          security: [],
        }),
      },
      [`${API_ROOT}/openapi.json`]: { get: operation("This document", z.looseObject({})) },
      [`${API_ROOT}/templates/{kind}`]: {
        get: operation(
          "A CSV file to fill in",
          z.string(),
          { requestParams: { path: z.object({ kind: z.enum(CSV_KINDS) }) } },
          { type: "text/csv" },
        ),
      },
      [`${API_ROOT}/clusters`]: {
        get: operation("The clusters", pageOf(replies.clusterSchema), {
          requestParams: { query: pageQuerySchema },
        }),
        post: operation("Create a cluster", replies.clusterSchema, taking(newClusterSchema), {
          status: 201,
        }),
      },
      [cluster]: {
        get: operation("A cluster and its totals", replies.clusterSchema, inCluster),
        delete: operation(
          "Delete a cluster, giving it as it was",
          replies.clusterSchema,
          inCluster,
        ),
      },
      [`${cluster}/matches`]: {
        get: operation("How many nodes a constraint and tolerations allow", matchesSchema, {
          requestParams: { path, query: matchesQuerySchema },
        }),
      },
      [`${cluster}/audit`]: {
        get: operation("Who changed what, the newest first", pageOf(replies.auditSchema), {
          requestParams: { path, query: pageQuerySchema },
        }),
      },
      [`${cluster}/audit/{revision}/undo`]: {
        get: operation("The commands that undo one entry", undoSchema, {
          requestParams: { path: path.extend({ revision: z.int() }) },
        }),
      },
      [`${cluster}/explain`]: {
        get: operation(
          "Why a task waits, with fixes; or why it sits on its node",
          explanationSchema,
          {
            requestParams: { path, query: explainQuerySchema },
          },
        ),
      },
      [`${cluster}/fit`]: {
        post: operation("How many more tasks would run", fitSchema, {
          ...inCluster,
          ...taking(fitQuestionSchema.or(manifestQuestionSchema)),
        }),
      },
      [`${cluster}/drafts`]: {
        get: operation("Drafts, the newest first", pageOf(draftSchema), {
          requestParams: { path, query: pageQuerySchema },
        }),
        post: operation(
          "Store a draft",
          draftSchema,
          { ...inCluster, ...taking(draftBodySchema) },
          { status: 201 },
        ),
      },
      [`${cluster}/drafts/{draft}`]: {
        get: operation("A draft", draftSchema, inDraft),
        put: operation("Replace a draft", draftSchema, {
          ...inDraft,
          ...taking(draftUpdateSchema),
        }),
        delete: operation("Delete a draft, giving it as it was", draftSchema, inDraft),
      },
      [`${cluster}/drafts/{draft}/trial`]: orCsv(
        operation("What a draft would do", draftTrialSchema, {
          requestParams: { ...inDraft.requestParams, query: formatQuerySchema },
        }),
      ),
      [`${cluster}/drafts/{draft}/apply`]: {
        post: operation("Apply a draft, as one batch", previewSchema, {
          ...inDraft,
          ...taking(draftApplySchema),
        }),
      },
      [`${cluster}/history`]: {
        get: operation("A role's use over time, or the cluster's", historySchema, {
          requestParams: { path, query: historyQuerySchema.extend(pageQuerySchema.shape) },
        }),
      },
      [`${cluster}/report`]: orCsv(
        operation("Each role's use, idle guarantee and waits in a period", reportSchema, {
          requestParams: { path, query: periodSchema.extend(formatQuerySchema.shape) },
        }),
      ),
      [`${cluster}/events`]: {
        get: operation("Each new revision, as `data: {revision}`", z.string(), inCluster, {
          type: "text/event-stream",
        }),
      },
      [`${cluster}/export`]: {
        get: operation("The whole cluster, as a file to import", exportFile, inCluster),
      },
      [`${cluster}/changes`]: {
        post: operation("Apply a batch of commands, all or nothing", previewSchema, {
          requestParams: { path, query: writeQuerySchema, header: writeHeadersSchema },
          ...taking(changesSchema),
        }),
      },
      [`${cluster}/mesos-script`]: {
        post: operation("A batch as curl commands for a real Mesos master", scriptSchema, {
          ...inCluster,
          ...taking(changesSchema),
        }),
      },
      [`${cluster}/quota-yaml`]: {
        post: operation("A batch's quotas as Kubernetes ResourceQuotas", scriptSchema, {
          ...inCluster,
          ...taking(changesSchema),
        }),
      },
      [`${cluster}/replays`]: {
        post: operation("Run a demand under two policies, changing nothing", replayResultSchema, {
          ...inCluster,
          requestBody: {
            required: true,
            content: {
              [JSON_TYPE]: { schema: replaySchema },
              "multipart/form-data": { schema: replayFormSchema.extend({ file: z.file() }) },
            },
          },
        }),
      },
      [`${cluster}/copy`]: {
        post: operation(
          "Make a managed copy",
          replies.clusterSchema,
          {
            ...inCluster,
            ...taking(copySchema),
          },
          { status: 201 },
        ),
      },
      [`${cluster}/imports`]: {
        post: operation(
          "Import files, creating the cluster if it is absent",
          replies.importOutcomeSchema,
          {
            requestParams: {
              path,
              query: writeQuerySchema.pick({ dryRun: true }),
              header: writeHeadersSchema,
            },
            requestBody: {
              required: true,
              content: { "multipart/form-data": { schema: importOptionsSchema.extend(files) } },
            },
          },
        ),
      },
    },
  };
}

export function openApiDocument(): object {
  return createDocument(apiDescription());
}
