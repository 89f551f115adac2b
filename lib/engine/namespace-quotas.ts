/** The keys of a namespace's quotas that a role's own limit cannot stand for, and what they leave. */
import { amountOf } from "@/lib/model/amounts";
import { contrast, formatAmount } from "@/lib/model/format";
import type { TaskSpec } from "@/lib/model/records";
import {
  appliesTo,
  isRoleLimit,
  type Namespace,
  type NamespaceQuota,
  type QuotaEntry,
  roundingIn,
} from "@/lib/model/reported";
import type { ClusterState, RoleBook } from "./state";

export interface Allowance {
  /** How many more tasks are admitted. */
  readonly tasks: number;
  /** Why the next one is not. */
  readonly refusal: string;
}

/** What one task adds to the entry's `used`. */
function chargeOn(quota: NamespaceQuota, { side, resource }: QuotaEntry, spec: TaskSpec): number {
  return side && appliesTo(quota, spec.traits) ? amountOf(spec[side], resource) : 0;
}

export function namespaceOf(state: ClusterState, role: string): Namespace | undefined {
  return state.roles.get(role)?.record?.namespace;
}

/** By how much a role's tasks may seem to pass its limit, when they only meet it. */
export function roundingOf({ record, running, pending }: RoleBook, resource: string): number {
  return record?.namespace ? roundingIn(resource, running + pending + 1) : 0;
}

/** The entry that admits the fewest more of something. */
export interface Bound {
  readonly count: number;
  readonly quota: NamespaceQuota;
  readonly entry: QuotaEntry;
}

/** `chargeOf` is what one more adds to an entry. Undefined if that is nothing for each. */
export function tightestIn(
  namespace: Namespace | undefined,
  chargeOf: (quota: NamespaceQuota, entry: QuotaEntry) => number,
): Bound | undefined {
  let tightest: Bound | undefined;
  for (const quota of namespace?.quotas ?? []) {
    for (const entry of quota.entries) {
      const [{ resource, hard, used = 0 }, charge] = [entry, chargeOf(quota, entry)];
      if (charge === 0) continue;
      const left = hard - used + roundingIn(resource, 2);
      const count = Math.max(0, Math.floor(left / (charge - roundingIn(resource, 1))));
      if (count < (tightest?.count ?? Infinity)) tightest = { count, quota, entry };
    }
  }
  return tightest;
}

/** Undefined if none of those keys counts such a task. */
export function allowanceFor(state: ClusterState, spec: TaskSpec): Allowance | undefined {
  const bound = tightestIn(namespaceOf(state, spec.role), (quota, entry) =>
    isRoleLimit(quota, entry) ? 0 : chargeOn(quota, entry, spec),
  );
  if (!bound) return undefined;
  const { count: tasks, quota, entry } = bound;
  const [{ key, resource, hard, used = 0 }, charge] = [entry, chargeOn(quota, entry, spec)];
  const [needs, left] = contrast(resource, charge, Math.max(0, hard - used - tasks * charge));
  return {
    tasks,
    refusal: `Needs ${needs}, and ${key} of the quota ${quota.name} would have ${left} left of ${formatAmount(resource, hard)}.`,
  };
}

/** The namespace with its quotas' counts as they are once such tasks have gone. */
export function withoutTasks(namespace: Namespace, specs: readonly TaskSpec[]): Namespace {
  const quotas = namespace.quotas.map((quota) => ({
    ...quota,
    entries: quota.entries.map((entry) => {
      const freed = specs.reduce((sum, spec) => sum + chargeOn(quota, entry, spec), 0);
      return { ...entry, used: Math.max(0, (entry.used ?? 0) - freed) };
    }),
  }));
  return { ...namespace, quotas };
}
