import { z } from "zod";
import { headroomOf } from "@/lib/engine/headroom";
import { quotaInForce, resourceNames } from "@/lib/engine/read";
import { type Scheduler, type SchedulerRole, schedulersOf } from "@/lib/engine/schedulers";
import type { ClusterState } from "@/lib/engine/state";
import { type Amounts, amountsFrom, publicAmounts } from "@/lib/model/amounts";
import { compareText } from "@/lib/model/order";
import { isWithin, ROOT_ROLE } from "@/lib/model/role-path";
import { amountColumn, type Listing } from "../listing";
import { type Filter, textMatcher } from "../query";
import { publicQuota } from "./records";
import { amounts } from "./schemas";

export const schedulerSchema = z
  .object({
    scheduler: z.string(),
    host: z.string().optional().describe("The workload whose tasks it is."),
    parent: z.string().optional().describe("The scheduler that runs that workload."),
    role: z.string().optional().describe("Left out for a scheduler that runs nothing yet."),
    workloads: z.int(),
    running: z.int(),
    pending: z.int(),
    requested: amounts.describe("By this scheduler's tasks in this role."),
    guarantee: amounts,
    limit: amounts,
    left: amounts.describe("Under the tightest limit on the role's path."),
  })
  .meta({ id: "SchedulerRole" });

/** One for each role that a scheduler serves. */
export interface SchedulerRow extends SchedulerRole {
  readonly scheduler: Scheduler;
  readonly role: string | undefined;
}

export function leftFor(
  state: ClusterState,
  role: string | undefined,
  resources: readonly string[],
): Amounts {
  return amountsFrom(resources, (resource) => {
    const left = role === undefined ? Infinity : headroomOf(state, role, resource).left;
    return left < Infinity ? left : undefined;
  });
}

function rowsOf(scheduler: Scheduler): SchedulerRow[] {
  const rows = [...scheduler.roles].sort(([one], [two]) => compareText(one, two));
  if (rows.length > 0) return rows.map(([role, totals]) => ({ scheduler, role, ...totals }));
  return [{ scheduler, role: undefined, workloads: 0, running: 0, pending: 0, requested: {} }];
}

export function listSchedulers(
  state: ClusterState,
  filter: Filter,
): Listing<SchedulerRow, z.output<typeof schedulerSchema>> {
  const { scheduler: only, role: within = ROOT_ROLE } = filter;
  const [matches, resources] = [textMatcher(filter), resourceNames(state)];
  const rows = schedulersOf(state)
    .flatMap(rowsOf)
    .filter(
      ({ scheduler: { name }, role = ROOT_ROLE }) =>
        name === (only ?? name) && isWithin(role, within) && matches(() => [name, role]),
    );
  return {
    rows,
    ordering: { keyOf: ({ scheduler, role = "" }) => [scheduler.lineage.join("\0"), role] },
    itemOf: ({ scheduler, role, requested, ...counts }) => {
      const { guarantee, limit } = publicQuota(quotaInForce(state.roles.get(role ?? "")?.record));
      return {
        scheduler: scheduler.name,
        host: scheduler.host?.record.name,
        parent: scheduler.host?.record.scheduler,
        role,
        ...counts,
        requested: publicAmounts(requested),
        guarantee,
        limit,
        left: publicAmounts(leftFor(state, role, resources)),
      };
    },
    columns: () => [
      ["scheduler", ({ scheduler }) => scheduler.name],
      ["runs under", ({ scheduler }) => scheduler.host?.record.scheduler ?? null],
      ["role", ({ role }) => role ?? null],
      ["running", ({ running }) => running],
      ["pending", ({ pending }) => pending],
      ...resources.flatMap((name) => [
        amountColumn<SchedulerRow>(name, "requested", ({ requested }) => requested[name] ?? 0),
        amountColumn<SchedulerRow>(name, "left", ({ role }) => leftFor(state, role, [name])[name]),
      ]),
    ],
  };
}
