/** What needs someone's attention: requests, their answers, and what is about to lapse. */
import { z } from "zod";
import type { Access } from "@/lib/access/access";
import { consumed, roleAccount } from "@/lib/engine/read";
import type { ClusterState, RoleBook } from "@/lib/engine/state";
import { amountsFrom, isNothing, resourcesIn } from "@/lib/model/amounts";
import { describeAmounts } from "@/lib/model/format";
import { describeHolding } from "@/lib/model/holdings";
import { isOpen, type QuotaRequest } from "@/lib/model/quota-requests";
import { covers, OTHERS } from "@/lib/model/sight";
import { DAY } from "@/lib/model/spans";
import { linkTo } from "../links";
import { behind } from "../seen";
import { requestItem, requestSchema } from "./quota-requests";

const WARNING_DAYS = 3;
const ANSWERS_COUNT_FOR = 14 * DAY;
const LAPSES_LISTED = 100;

const lapseSchema = z.object({
  kind: z.enum(["role", "reservation"]),
  name: z.string(),
  at: z.iso.datetime(),
  message: z.string(),
  link: z.string(),
});

export const inboxSchema = z
  .object({
    count: z.int().describe("Of what needs the caller's attention."),
    open: z.array(requestSchema),
    answered: z.array(requestSchema).describe("Lately, and not yet dismissed."),
    lapsing: z
      .array(lapseSchema)
      .describe(`Within ${WARNING_DAYS} days: at most the first ${LAPSES_LISTED}.`),
  })
  .meta({ id: "Inbox" });
export type Inbox = z.output<typeof inboxSchema>;

/** What follows when the quota in force lapses. */
export function describeLapse(role: RoleBook): string {
  const { limit = {}, guarantee = {} } = role.record?.quotas.at(-2) ?? {};
  const sides = Object.entries({ limit, guarantee }).flatMap(([side, amounts]) =>
    resourcesIn(amounts).length > 0 ? [`a ${side} of ${describeAmounts(amounts)}`] : [],
  );
  const over = amountsFrom(
    resourcesIn(limit),
    (name) => Math.max(0, consumed(roleAccount(role, name)) - (limit[name] ?? 0)) || undefined,
  );
  const past = isNothing(over)
    ? ""
    : ` It holds ${describeAmounts(over)} more than that: nothing is evicted, but new tasks will wait.`;
  return `${role.path} goes back to ${sides.join(", and ") || "having no quota"}.${past}`;
}

export function inboxOf(
  state: ClusterState,
  { isOperator }: Access,
  requests: readonly QuotaRequest[],
  now: number,
): Inbox {
  const isDue = (role: string, at: number = Infinity): boolean =>
    at < now + WARNING_DAYS * DAY && covers(behind(state).sight, role);
  const due = [
    ...state.roles.values().flatMap((role) => {
      const at = role.record?.quotas.at(-1)?.expiresAt;
      return at && isDue(role.path, at)
        ? [{ kind: "role" as const, name: role.path, at, describe: () => describeLapse(role) }]
        : [];
    }),
    ...state.reservations.values().flatMap(({ record }) => {
      const { id: name, role, node, expiresAt: at } = record;
      const describe = (): string =>
        `${role} no longer has ${describeHolding(record)} reserved on ${node}. Its tasks there go on running.`;
      return at && name !== OTHERS && isDue(role, at)
        ? [{ kind: "reservation" as const, name, at, describe }]
        : [];
    }),
  ].sort((one, two) => one.at - two.at);
  const open = requests.filter(isOpen);
  const answered = requests.filter(
    (one) => !isOpen(one) && !one.dismissed && now < (one.answer?.at ?? 0) + ANSWERS_COUNT_FOR,
  );
  return {
    count: due.length + (isOperator ? open : answered).length,
    open: open.map(requestItem),
    answered: answered.map(requestItem),
    lapsing: due.slice(0, LAPSES_LISTED).map(({ describe, at, ...subject }) => ({
      ...subject,
      at: new Date(at).toISOString(),
      message: describe(),
      link: linkTo(state.cluster.id, subject),
    })),
  };
}
