/** Quota requests as the API takes and gives them, and what one comes to as commands. */
import { z } from "zod";
import { quotaOf } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { publicAmounts, type PublicAmounts } from "@/lib/model/amounts";
import type { InputOf } from "@/lib/model/commands";
import { amountsField, roleField, textField, timeField } from "@/lib/model/fields";
import { type QuotaChange, type QuotaRequest, REQUEST_STATUSES } from "@/lib/model/quota-requests";
import type { Quota } from "@/lib/model/records";
import { isoTime } from "../listing";
import { amounts } from "./schemas";

const changeFields = { guarantee: amountsField.optional(), limit: amountsField.optional() };

export const askSchema = z
  .strictObject({
    role: roleField,
    ...changeFields,
    expiresAt: timeField.optional().describe("When the increase should lapse."),
    reason: textField.trim().min(1, "Say why"),
  })
  .describe("The new amounts, of only what is to change.");

export const answerSchema = z.strictObject({
  decision: z
    .enum(["approve", "decline", "withdraw", "dismiss"])
    .describe(
      "An operator approves or declines. A lead withdraws, or dismisses an answer from the inbox.",
    ),
  ...changeFields,
  expiresAt: timeField.nullable().optional().describe("Each of these three amends what was asked."),
  force: z.boolean().optional().describe("As for `setQuota`."),
  note: textField.optional(),
  digest: textField.optional().describe("A dry run's digest. Refused if it no longer holds."),
});

const change = z.object({
  guarantee: amounts,
  limit: amounts,
  expiresAt: z.iso.datetime().optional(),
});

export const requestSchema = z
  .object({
    id: z.string(),
    role: z.string(),
    status: z
      .enum(REQUEST_STATUSES)
      .describe("`approved-elsewhere` until an observed cluster's mirror shows the change."),
    asked: change,
    reason: z.string(),
    by: z.string(),
    at: z.iso.datetime(),
    use: z
      .object({
        hours: z.number(),
        hoursAtLimit: z.number(),
        pending: z.int(),
        resources: z.record(
          z.string(),
          z.object({ now: z.number(), mean: z.number(), peak: z.number() }),
        ),
      })
      .describe("In the week before it was made, as far as that was sampled."),
    answer: z
      .object({
        by: z.string(),
        at: z.iso.datetime(),
        note: z.string().optional(),
        granted: change.optional(),
        script: z.string().optional(),
      })
      .optional(),
    dismissed: z.boolean().optional(),
  })
  .meta({ id: "QuotaRequest" });
export type RequestItem = z.output<typeof requestSchema>;

function changeItem({ expiresAt, ...sides }: QuotaChange): z.output<typeof change> {
  return { ...sides, expiresAt: isoTime(expiresAt) };
}

export function requestItem({
  version: _version,
  asked,
  at,
  answer,
  ...request
}: QuotaRequest): RequestItem {
  return {
    ...request,
    asked: changeItem(asked),
    at: new Date(at).toISOString(),
    answer: answer && {
      ...answer,
      at: new Date(answer.at).toISOString(),
      granted: answer.granted && changeItem(answer.granted),
    },
  };
}

/**
 * The change goes over the quota that outlasts it, so that it prolongs no temporary increase. Those
 * that end sooner are then laid over it again, so that it cuts none short either.
 */
export function commandsFor(
  state: ClusterState,
  role: string,
  change: QuotaChange,
  now: number,
): InputOf<"setQuota">[] {
  const quotas = state.roles.get(role)?.record?.quotas ?? [];
  const end = change.expiresAt ?? Infinity;
  const under = quotas.findLast(({ expiresAt = Infinity }) => expiresAt >= end);
  const sooner = quotas.filter(({ expiresAt = Infinity }) => expiresAt > now && expiresAt < end);
  const merged = (quota: Quota | undefined, side: "guarantee" | "limit"): PublicAmounts => {
    const [own, lasting] = [quota, under].map((one) => publicAmounts(one?.[side] ?? {}));
    const granted = Object.entries(change[side]).filter(
      ([name, amount]) => (own?.[name] ?? 0) <= Math.max(amount, lasting?.[name] ?? 0),
    );
    return { ...own, ...Object.fromEntries(granted) };
  };
  return [under, ...sooner].map((quota) => ({
    type: "setQuota",
    role,
    guarantee: merged(quota, "guarantee"),
    limit: merged(quota, "limit"),
    expiresAt: isoTime(quota === under ? change.expiresAt : quota?.expiresAt),
  }));
}

export function isInForce(state: ClusterState, role: string, granted: QuotaChange): boolean {
  return (["guarantee", "limit"] as const).every((side) => {
    const present = publicAmounts(quotaOf(state, role)[side]);
    return Object.entries(granted[side]).every(
      ([resource, amount]) => present[resource] === amount,
    );
  });
}
