/** A team lead's page: what the role has left, what uses it, and what waits. */
import { reasonToWait } from "@/lib/engine/explain/stillness";
import { type Headroom, headroomOf } from "@/lib/engine/headroom";
import { moreThatFit } from "@/lib/engine/how-many";
import {
  idleOf,
  quotaInForce,
  requestedBy,
  resourceNames,
  roleAccount,
  weightOf,
} from "@/lib/engine/read";
import { ruleBreachOf, rulesOver } from "@/lib/engine/request-rules";
import {
  type ClusterState,
  newRoleBook,
  type RoleBook,
  type WorkloadBook,
} from "@/lib/engine/state";
import { type Amounts, amountOf, isNothing } from "@/lib/model/amounts";
import { firstRows } from "@/lib/model/first-rows";
import type { Quota, ReservationRecord } from "@/lib/model/records";
import type { Namespace, Use } from "@/lib/model/reported";
import { isWithin } from "@/lib/model/role-path";
import type { Steps } from "@/lib/model/steps";
import { describeLapse } from "../api/inbox";
import { totalUse } from "../api/use";
import { workloadsPassing } from "../api/workloads";
import { nameKey } from "../listing";
import type { PageQuery } from "../query";
import { behind, isAnonymous } from "../seen";
import { type TablePage, tablePageOf } from "../select";
import { paletteOf, type RoleRef } from "./palette";
import { type QuotaUse, quotaUseOf, rolesNearestLimit, type TightRole } from "./roles";
import { type WorkloadRow, workloadRowOf } from "./workloads";

/** Few, since each row is a run of placement. */
const WORKLOADS_PER_PAGE = 10;
const MOST_ASKED = 100;
const WAITS_EXPLAINED = 3;
const RESERVATIONS_SHOWN = 5;

export interface RoleWorkload extends WorkloadRow {
  /** By all its running tasks. */
  readonly holds: Amounts;
  /** Up to the view's `mostAsked`. Undefined for one on every node. */
  readonly moreFit: number | undefined;
}

export interface RoleResource extends Headroom {
  readonly use: QuotaUse;
  /** The sum of its tasks' own limits, which no quota counts. */
  readonly limits: number;
  readonly uncapped: number;
}

export interface RoleView {
  readonly role: RoleRef;
  readonly quota: Quota | undefined;
  readonly lapse: string | undefined;
  readonly weight: number;
  /** On its path, from the top. */
  readonly rules: ReturnType<typeof rulesOver>;
  /** Of its workloads that are older than a rule and break it: how many, and how the first does. */
  readonly breaches: { readonly count: number; readonly first: string | undefined };
  readonly running: number;
  readonly pending: number;
  /** The limit on its path that runs out first. */
  readonly tightest: TightRole | undefined;
  readonly resources: readonly RoleResource[];
  readonly table: TablePage<RoleWorkload>;
  readonly mostAsked: number;
  readonly waits: readonly { workload: string; pending: number; reason: string | undefined }[];
  readonly waitingWorkloads: number;
  readonly idle: readonly { record: ReservationRecord; idle: Amounts }[];
  readonly idleCount: number;
  readonly namespace: Namespace | undefined;
  readonly measured: (Use & { tasks: number }) | undefined;
}

function resourcesOf(state: ClusterState, role: RoleBook): RoleResource[] {
  return resourceNames(state).flatMap((name) => {
    const [use, headroom, account] = [
      quotaUseOf(state, role, name),
      headroomOf(state, role.path, name),
      roleAccount(role, name),
    ];
    const matters =
      name === "cpu" ||
      headroom.left < Infinity ||
      use.counted + use.waiting + use.guarantee + account.limits > 0;
    return matters
      ? [{ use, ...headroom, limits: account.limits, uncapped: role.running - account.capped }]
      : [];
  });
}

/** A granted role has a page before anything names it, as its lead may need to ask for a first quota. */
export function roleBookOf(state: ClusterState, path: string): RoleBook | undefined {
  return (
    state.roles.get(path) ?? (behind(state).sight.includes(path) ? newRoleBook(path) : undefined)
  );
}

export function* roleView(
  state: ClusterState,
  role: RoleBook,
  query: PageQuery,
  now: number,
): Steps<RoleView> {
  const [palette, workloads] = [paletteOf(state), workloadsPassing(state, { role: role.path })];
  const tightest = rolesNearestLimit(state, palette, Infinity, role.path).nearest.find((one) =>
    isWithin(role.path, one.role.path),
  );
  const { whole, sight } = behind(state);
  const scarce = tightest?.use.resource ?? "cpu";
  const largestFirst = {
    keyOf: (one: WorkloadBook) => [amountOf(requestedBy(one), scarce), nameKey(one.record)],
    reversed: 0,
  };
  const page = tablePageOf(workloads, largestFirst, query.page, (one) => one, WORKLOADS_PER_PAGE);
  const items: RoleWorkload[] = [];
  for (const one of page.items) {
    items.push({
      ...workloadRowOf(one, palette),
      holds: requestedBy(one),
      moreFit: yield* moreThatFit(whole, one, MOST_ASKED, now),
    });
  }

  const waiting = workloads.filter(({ pending }) => pending > 0);
  const waits: RoleView["waits"][number][] = [];
  for (const { record, pending } of firstRows(
    waiting,
    { keyOf: (one) => [one.pending, nameKey(one.record)], reversed: 0 },
    WAITS_EXPLAINED,
  )) {
    waits.push({
      workload: record.name,
      pending,
      reason: yield* reasonToWait(whole, record.name, sight),
    });
  }
  const idle = state.reservations
    .values()
    .filter((one) => !isAnonymous(one) && isWithin(one.record.role, role.path))
    .map((one) => ({ record: one.record, idle: idleOf(one) }))
    .filter((one) => !isNothing(one.idle));
  const breaches = workloads
    .flatMap(({ record }) => ruleBreachOf(state, record)?.message ?? [])
    .sort();
  return {
    lapse: quotaInForce(role.record)?.expiresAt === undefined ? undefined : describeLapse(role),
    rules: rulesOver(state, role.path),
    breaches: { count: breaches.length, first: breaches[0] },
    ...{
      role: palette(role.path),
      quota: quotaInForce(role.record),
      weight: weightOf(role),
      running: role.running,
      pending: role.pending,
    },
    tightest,
    resources: resourcesOf(state, role),
    table: { ...page, items },
    mostAsked: MOST_ASKED,
    waits,
    waitingWorkloads: waiting.length,
    idle: firstRows(
      idle,
      { keyOf: (one) => [amountOf(one.idle, scarce), one.record.id], reversed: 0 },
      RESERVATIONS_SHOWN,
    ),
    idleCount: idle.length,
    namespace: role.record?.namespace,
    measured: totalUse(workloads.flatMap(({ record }) => record.measured ?? [])),
  };
}
