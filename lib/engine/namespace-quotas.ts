/** The keys of a namespace's quotas that a role's own limit cannot stand for, and what they leave. */
import { amountOf } from "@/lib/model/amounts";
import { formatAmount } from "@/lib/model/format";
import type { TaskSpec } from "@/lib/model/records";
import {
  appliesTo,
  isRoleLimit,
  type Namespace,
  type NamespaceQuota,
  type QuotaEntry,
} from "@/lib/model/reported";
import { isBytes } from "@/lib/model/resources";
import type { ClusterState, RoleBook } from "./state";

export interface Allowance {
  /** How many more tasks are admitted. */
  readonly tasks: number;
  /** Why the next one is not. */
  readonly refusal: string;
}

/** What one task adds to the entry's `used`. */
export function chargeOn(
  quota: NamespaceQuota,
  { side, resource }: QuotaEntry,
  spec: TaskSpec,
): number {
  return side && appliesTo(quota, spec.traits) ? amountOf(spec[side], resource) : 0;
}

export function namespaceOf(state: ClusterState, role: string): Namespace | undefined {
  return state.roles.get(role)?.record?.namespace;
}

/** A namespace's bytes were rounded pod by pod, so five of 200M seem to pass a quota of 1G by this much. */
export function roundingOf({ record, running, pending }: RoleBook, resource: string): number {
  return record?.namespace && isBytes(resource) ? (running + pending + 1) / 2 : 0;
}

/** The tightest. Undefined if none of them counts such a task. */
export function allowanceFor(state: ClusterState, spec: TaskSpec): Allowance | undefined {
  let tightest: Allowance | undefined;
  for (const quota of namespaceOf(state, spec.role)?.quotas ?? []) {
    for (const entry of quota.entries) {
      const { key, resource, hard, used = 0 } = entry;
      const charge = isRoleLimit(quota, entry) ? 0 : chargeOn(quota, entry, spec);
      const tasks = Math.max(
        0,
        Math.floor(isBytes(resource) ? (hard - used + 1) / (charge - 0.5) : (hard - used) / charge),
      );
      if (charge === 0 || tasks >= (tightest?.tasks ?? Infinity)) continue;
      const [needs, left, all] = [charge, Math.max(0, hard - used - tasks * charge), hard].map(
        (amount) => formatAmount(resource, amount),
      );
      tightest = {
        tasks,
        refusal: `Needs ${needs}, and ${key} of the quota ${quota.name} would have ${left} left of ${all}.`,
      };
    }
  }
  return tightest;
}
