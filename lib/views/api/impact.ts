/** A plan as a preview shows it: before beside after. */
import { baselineOf, type Plan } from "@/lib/engine/decide";
import { reasonToWait, whyStill } from "@/lib/engine/explain/stillness";
import { notModelled, unmodelledIn } from "@/lib/engine/explain/unmodelled";
import { findingChanges } from "@/lib/engine/findings/changes";
import type { Finding } from "@/lib/engine/findings/finding";
import { roleFindings, rolesTouched } from "@/lib/engine/findings/roles";
import {
  activeCapacity,
  consumed,
  inactiveNodes,
  namedRoles,
  resourceNames,
  roleAccount,
  taskCounts,
} from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { toPublic } from "@/lib/model/amounts";
import type { Edit } from "@/lib/model/audit";
import { firstRows } from "@/lib/model/first-rows";
import { counted, formatPart, ofResource } from "@/lib/model/format";
import { compareText } from "@/lib/model/order";
import { ROOT_ROLE } from "@/lib/model/role-path";
import type { Sight } from "@/lib/model/sight";
import type { Steps } from "@/lib/model/steps";
import { behind, seenBy } from "../seen";
import { clusterUse, publicUse } from "./cluster";
import { findingItem, WORST_FIRST } from "./findings";
import type { Impact, Totals } from "./impact-schema";
import { duesIn, standingsIn } from "./standings";

export interface Depth {
  /** Roles, and findings of each kind, to list. */
  readonly listed: number;
  /** Stranded workloads to find the reason for. */
  readonly explained: number;
}

export const FOR_A_FORM: Depth = { listed: 20, explained: 1 };

function totalsOf(state: ClusterState, resources: readonly string[]): Totals {
  const useOf = (name: string): Totals["resources"][string] => {
    const capacity = activeCapacity(state, name);
    return {
      ...publicUse(name, clusterUse(state, name)),
      activeCapacity: capacity < Infinity ? toPublic(name, capacity) : undefined,
    };
  };
  return {
    activeNodes: state.nodes.size - inactiveNodes(state).length,
    ...taskCounts(state),
    resources: Object.fromEntries(resources.map((name) => [name, useOf(name)])),
  };
}

/** The edited ones, then those whose tasks change, then those whose due does. */
function affectedRoles(
  before: ClusterState,
  after: ClusterState,
  edits: readonly Edit[],
  resources: readonly string[],
): string[] {
  const edited = new Set(edits.flatMap(({ kind, key }) => (kind === "role" ? [key] : [])));
  const [dueBefore, dueAfter] = [duesIn(behind(before).whole), duesIn(behind(after).whole)];
  const paths = new Set([...namedRoles(before), ...namedRoles(after)].map(({ path }) => path));
  return [...paths]
    .map((path) => {
      const [old, role] = [before.roles.get(path), after.roles.get(path)];
      const tasks =
        Math.abs((role?.running ?? 0) - (old?.running ?? 0)) +
        Math.abs((role?.pending ?? 0) - (old?.pending ?? 0));
      const holds =
        old !== role &&
        resources.some(
          (name) => consumed(roleAccount(old, name)) !== consumed(roleAccount(role, name)),
        );
      const due = Math.abs((dueAfter.get(path) ?? 0) - (dueBefore.get(path) ?? 0));
      const rank = edited.has(path) ? 3 : tasks > 0 || holds ? 2 : Math.sign(due);
      return { path, rank, extent: tasks || due };
    })
    .filter(({ rank }) => rank > 0)
    .sort(
      (one, two) =>
        two.rank - one.rank || two.extent - one.extent || compareText(one.path, two.path),
    )
    .map(({ path }) => path);
}

function* strandedBy(
  before: ClusterState,
  after: ClusterState,
  explained: number,
): Steps<Impact["stranded"]> {
  const stranded: Impact["stranded"] = after.workloads
    .differencesFrom(before.workloads)
    .flatMap((one) => {
      const count = (one.after?.pending ?? 0) - (one.before?.pending ?? 0);
      return one.after && count > 0
        ? [{ workload: one.key, role: one.after.record.role, count }]
        : [];
    })
    .sort((one, two) => two.count - one.count || compareText(one.workload, two.workload));
  const { whole, sight } = behind(after);
  for (const one of stranded.slice(0, explained))
    one.reason = yield* reasonToWait(whole, one.workload, sight);
  return stranded;
}

/** A role falls further below its guarantee while its work waits, or what is owed is less well backed. */
function brokenGuarantees(before: ClusterState, after: ClusterState): string[] {
  return [...rolesTouched(before, after)].sort(compareText).flatMap((path) => {
    const [old, role] = [before.roles.get(path), after.roles.get(path)];
    if (!role) return [];
    const unbacked = (state: ClusterState, book: typeof old): Finding[] =>
      (book ? roleFindings(state, book) : []).filter(({ kind }) => kind === "guarantees-unbacked");
    const worse = unbacked(after, role).filter(({ resource, extent }) =>
      unbacked(before, old).every(
        (earlier) => earlier.resource !== resource || earlier.extent < extent,
      ),
    );
    const unmet = [...(role.path === ROOT_ROLE ? [] : role.accounts)].flatMap(([name, account]) => {
      const earlier = roleAccount(old, name);
      const lacked = earlier.waiting > 0 ? earlier.guarantee - consumed(earlier) : 0;
      if (account.waiting === 0 || account.guarantee - consumed(account) <= Math.max(0, lacked))
        return [];
      return [
        `${role.path} would hold ${formatPart(name, consumed(account), account.guarantee, "of its guaranteed")}${ofResource(name)}, with work waiting.`,
      ];
    });
    return [...worse.map((finding) => finding.describe()), ...unmet];
  });
}

/** Of the work that the edit starts or moves, what only may fit. */
function caveatOn(after: ClusterState, { started, moved }: Plan["effects"]): string | undefined {
  const unsure = [...new Set([...started, ...moved].map(({ workload }) => workload))]
    .flatMap((name) => after.workloads.get(name)?.record ?? [])
    .filter((record) => unmodelledIn(record).length > 0);
  const [first] = unsure;
  if (!first) return undefined;
  const others = unsure.length > 1 ? ` and ${counted(unsure.length - 1, "other workload")}` : "";
  const what = [...new Set(unsure.flatMap(unmodelledIn))];
  return `${first.name}${others} only may fit, for using ${notModelled(what)}.`;
}

export function* impactOf(
  plan: Plan,
  edits: readonly Edit[],
  now: number,
  { listed, explained }: Depth,
  sight: Sight,
): Steps<Impact> {
  const baseline = yield* baselineOf(plan.base, now);
  const [before, after] = [seenBy(baseline, sight), seenBy(plan.state, sight)];
  const resources = [...new Set([...resourceNames(before), ...resourceNames(after)])];
  const roles = affectedRoles(before, after, edits, resources);
  yield;
  const [standingBefore, standingAfter] = [standingsIn(baseline), standingsIn(plan.state)];
  const { appear, clear } = yield* findingChanges(before, after, now);
  const worstOf = (state: ClusterState, all: readonly Finding[]): Impact["appear"] => ({
    count: all.length,
    first: firstRows(all, WORST_FIRST, listed).map((one) => findingItem(state, one)),
  });
  const isStill = Object.values(plan.effects).every(
    (list: readonly unknown[]) => list.length === 0,
  );
  const isIdle = isStill && edits.length === 0;
  return {
    caveat: caveatOn(after, plan.effects),
    note: isIdle
      ? "Everything is already as this would make it."
      : isStill
        ? yield* whyStill(plan, sight)
        : undefined,
    before: totalsOf(before, resources),
    after: totalsOf(after, resources),
    roles: roles
      .slice(0, listed)
      .map((role) => ({ role, before: standingBefore(role), after: standingAfter(role) })),
    roleCount: roles.length,
    stranded: yield* strandedBy(before, after, isStill ? 0 : explained),
    brokenGuarantees: brokenGuarantees(before, after).slice(0, listed),
    appear: worstOf(after, appear),
    clear: worstOf(before, clear),
  };
}
