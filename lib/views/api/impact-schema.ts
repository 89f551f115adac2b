import { z } from "zod";
import type { Edit } from "@/lib/model/audit";
import {
  amounts,
  editsSchema,
  effectListSchema,
  findingSchema,
  outcomeSchema,
  resourceUseSchema,
} from "./schemas";

const standingSchema = z.object({
  weight: z.number(),
  running: z.int(),
  pending: z.int(),
  consumed: amounts,
  guarantee: amounts,
  limit: amounts,
  left: amounts.describe("Its headroom, under the tightest limit on its path."),
  share: z.number().describe("The largest fraction that it holds of any resource."),
  dueBusy: z.number().optional().describe("The cores that it is due with everyone busy."),
});
export type Standing = z.output<typeof standingSchema>;

const totalsSchema = z.object({
  activeNodes: z.int(),
  running: z.int(),
  pending: z.int(),
  resources: z.record(
    z.string(),
    resourceUseSchema.extend({ activeCapacity: z.number().optional() }),
  ),
});
export type Totals = z.output<typeof totalsSchema>;

const findings = z.object({ count: z.int(), first: z.array(findingSchema) });

const impactSchema = z
  .object({
    note: z.string().optional().describe("Why no task starts, stops or moves, if none does."),
    caveat: z.string().optional().describe("On a mirror, the work that only may fit, and why."),
    before: totalsSchema,
    after: totalsSchema,
    roles: z
      .array(
        z.object({
          role: z.string(),
          before: standingSchema.nullable(),
          after: standingSchema.nullable(),
        }),
      )
      .describe("Those that change, the most affected first."),
    roleCount: z.int(),
    stranded: z
      .array(effectListSchema.unwrap().element.extend({ reason: z.string().optional() }))
      .describe("Workloads with more tasks waiting than before. The first few have their reason."),
    brokenGuarantees: z.array(z.string()),
    appear: findings,
    clear: findings,
  })
  .meta({ id: "Impact" });
export type Impact = z.output<typeof impactSchema>;

export const previewSchema = outcomeSchema.extend({
  impact: impactSchema.optional().describe("With `impact=true`."),
  edits: editsSchema
    .optional()
    .describe("With `impact=true`: at most the first 200 records that change."),
});
export type Preview = Omit<z.output<typeof previewSchema>, "edits"> & {
  readonly edits?: readonly Edit[];
};
