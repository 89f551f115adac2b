/** History as series for charts, and as a report for a period. */
import { z } from "zod";
import { roleField, timeField } from "@/lib/model/fields";
import { bucketOf, type HistoryRow, rounded, type Tally, TIERS } from "@/lib/model/history";
import type { Parameters } from "@/lib/model/paths";
import { Refusal } from "@/lib/model/refusal";
import { ROOT_ROLE } from "@/lib/model/role-path";
import { DAY, HOUR, MINUTE } from "@/lib/model/spans";

const PERIODS = {
  "2h": 2 * HOUR,
  "24h": DAY,
  "7d": 7 * DAY,
  "30d": 30 * DAY,
  "1y": 365 * DAY,
} as const;
export type PeriodName = keyof typeof PERIODS;
export const PERIOD_NAMES = Object.keys(PERIODS) as [PeriodName, ...PeriodName[]];

const moment = z.union(
  [timeField, z.iso.date().transform((day) => Date.parse(day))],
  "A time is written as 2031-05-30, in UTC, or as 2031-05-30T17:00:00Z",
);

export const periodSchema = z.object({
  period: z
    .enum(PERIOD_NAMES)
    .default("7d")
    .describe("How far back from `to`, unless `from` is given."),
  from: moment.optional(),
  to: moment.optional().describe("Now by default."),
});

export const historyQuerySchema = periodSchema.extend({
  role: roleField.optional().describe("Its subtree; by default the cluster."),
});

/** Whole buckets, in minutes since 1970. */
export interface Period {
  readonly span: number;
  readonly from: number;
  readonly to: number;
}

const MOST_BUCKETS = 400;

/** In the finest buckets that are still kept, and not too many. */
export function periodOf({ period, ...asked }: z.output<typeof periodSchema>, now: number): Period {
  const end = Math.min(asked.to ?? now, now + MINUTE);
  const start = asked.from ?? end - PERIODS[period];
  if (start >= end)
    throw new Refusal("invalid", "The period must begin before it ends, and before now.", {
      field: "from",
    });
  const { span, keptFor } =
    TIERS.find(
      (tier) =>
        start - tier.span * MINUTE >= now - tier.keptFor &&
        end - start <= MOST_BUCKETS * tier.span * MINUTE,
    ) ?? TIERS[3];
  const from = bucketOf(Math.floor(Math.max(start, now - keptFor) / MINUTE), span);
  return { span, from, to: Math.max(from, bucketOf(Math.floor((end - 1) / MINUTE), span) + span) };
}

/** For a page, whose address may have gone stale or been mistyped. */
export function periodIn(parameters: Parameters, now: number): z.output<typeof periodSchema> {
  const { data } = periodSchema.safeParse(
    Object.fromEntries(Object.entries(parameters).filter(([, value]) => value)),
  );
  return data && (data.from ?? 0) < Math.min(data.to ?? now, now) ? data : periodSchema.parse({});
}

export function isoMinute(minute: number): string {
  return new Date(minute * MINUTE).toISOString();
}

const pointSchema = z.object({
  at: z.iso.datetime().describe("The start of its bucket."),
  minutes: z.int().describe("How much of the bucket was sampled."),
  simulated: z.boolean(),
  resources: z.record(
    z.string(),
    z.object({
      requested: z.number().describe("The mean."),
      peak: z.number(),
      guarantee: z.number(),
      limit: z.number().optional().describe("For the cluster, its capacity."),
    }),
  ),
  peakPending: z.int(),
  edits: z.int(),
  lastEdit: z.string().optional(),
});
export type Point = z.output<typeof pointSchema>;

export const historySchema = z
  .object({
    from: z.iso.datetime(),
    to: z.iso.datetime(),
    step: z.int().describe("The seconds of one bucket."),
    items: z.array(pointSchema).describe("The oldest first. A bucket with no sample is left out."),
    next: z.string().nullable(),
  })
  .meta({ id: "History" });
export type History = z.output<typeof historySchema>;

function talliesOf(rows: readonly HistoryRow[], role: string): Map<number, Tally> {
  return new Map(
    rows.flatMap(({ start, tallies }) =>
      tallies.filter(([path]) => path === role).map(([, tally]) => [start, tally] as const),
    ),
  );
}

/** `rows` are of the role's shard and the root's. While the cluster was sampled, a role that did not exist held nothing. */
export function historyOf(
  rows: readonly HistoryRow[],
  role: string,
  { span, from, to }: Period,
): History {
  const own = talliesOf(rows, role);
  const items = [...talliesOf(rows, ROOT_ROLE)].flatMap(
    ([start, { minutes, simulated = false }]): Point[] => {
      if (!minutes) return [];
      const { use = {}, peakPending = 0, edits = 0, lastEdit } = own.get(start) ?? {};
      const resources = Object.entries(use).map(([name, [requested, peak, , guarantee, limit]]) => [
        name,
        { requested: rounded(requested / minutes), peak, guarantee, limit: limit ?? undefined },
      ]);
      return [
        {
          at: isoMinute(start),
          minutes,
          simulated,
          resources: Object.fromEntries(resources),
          peakPending,
          edits,
          lastEdit,
        },
      ];
    },
  );
  return { from: isoMinute(from), to: isoMinute(to), step: span * 60, items, next: null };
}
