/** A role's limit as the ResourceQuotas that give its namespace that limit. */
import { stringify } from "yaml";
import { type Amounts, resourcesIn } from "@/lib/model/amounts";
import { isRoleLimit, type Namespace } from "@/lib/model/reported";
import { writeQuantity } from "./quantity";
import { keyFor, limitOf } from "./quotas";

const NEW_QUOTA = "apportion";

export interface QuotaEdit {
  /** Of each quota that changes, the whole of it. */
  readonly documents: string[];
  readonly notes: string[];
}

/** A further quota could only tighten, so those that are there are edited, and keep their other keys. */
export function quotaEdit({ name: namespace, quotas }: Namespace, wanted: Amounts): QuotaEdit {
  const [old, notes] = [limitOf(quotas), [] as string[]];
  const plain = quotas.filter(({ scopes }) => scopes.length === 0);
  const changed = new Map<string, Map<string, string>>();
  const hardOf = (name: string): Map<string, string> => {
    const entries = plain.find((quota) => quota.name === name)?.entries ?? [];
    if (!changed.has(name))
      changed.set(name, new Map(entries.map(({ key, written }) => [key, written])));
    return changed.get(name) as Map<string, string>;
  };
  for (const resource of resourcesIn(old, wanted).filter((name) => old[name] !== wanted[name])) {
    const [amount, tightest, key] = [wanted[resource], old[resource], keyFor(resource)];
    if (key === undefined)
      notes.push(`A ResourceQuota cannot limit ${resource}, so that is left out.`);
    else if (amount !== undefined && tightest === undefined)
      hardOf(plain[0]?.name ?? NEW_QUOTA).set(key, writeQuantity(resource, amount));
    for (const quota of plain) {
      for (const entry of quota.entries.filter(
        (one) => isRoleLimit(quota, one) && one.resource === resource,
      )) {
        if (amount === undefined) hardOf(quota.name).delete(entry.key);
        else if (entry.hard === tightest || entry.hard < amount)
          hardOf(quota.name).set(entry.key, writeQuantity(resource, amount));
      }
    }
    if (amount === undefined)
      notes.push(
        "kubectl apply removes only keys that it has set itself. If one stays, use kubectl replace.",
      );
  }
  const documents = [...changed].map(([name, hard]) =>
    // Kubernetes reads YAML 1.1, in which a name such as `no` needs quotes.
    stringify(
      {
        apiVersion: "v1",
        kind: "ResourceQuota",
        metadata: { name, namespace },
        spec: { hard: Object.fromEntries(hard) },
      },
      { version: "1.1" },
    ),
  );
  return { documents, notes };
}
