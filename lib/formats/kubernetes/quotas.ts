/** A namespace's ResourceQuotas, as they are shown and as a role's limit. */
import type { z } from "zod";
import { type Amounts, amountsFrom } from "@/lib/model/amounts";
import { withoutUnset } from "@/lib/model/equal";
import { LIMITS } from "@/lib/model/limits";
import { isRoleLimit, type NamespaceQuota, PODS, type QuotaEntry } from "@/lib/model/reported";
import { compareResources, resourceNameProblem } from "@/lib/model/resources";
import { ourName, quantitiesOf, theirName, toStored } from "./quantity";
import type { quotaSchema } from "./schemas";

const NATIVE = /^(cpu|memory|ephemeral-storage|hugepages-.+)$/;

function meaningOf(key: string): Pick<QuotaEntry, "resource" | "side"> {
  if (key === PODS || key === "count/pods") return { resource: PODS, side: "requests" };
  if (NATIVE.test(key)) return { resource: ourName(key), side: "requests" };
  const [, side, name = ""] = /^(requests|limits)\.(.+)$/.exec(key) ?? [];
  const isOfClass = key.includes(".storageclass.storage.k8s.io/");
  const isExtended =
    side === "requests" && name.includes("/") && !isOfClass && !resourceNameProblem(ourName(name));
  if (NATIVE.test(name) || isExtended)
    return { resource: ourName(name), side: side === "limits" ? side : "requests" };
  return { resource: key.endsWith("requests.storage") ? "disk" : "count" };
}

/** The key by which a quota limits the resource. */
export function keyFor(resource: string): string | undefined {
  const key = resource === PODS ? PODS : `requests.${theirName(resource)}`;
  return meaningOf(key).side && key;
}

export function quotaOf({ metadata, spec, status }: z.output<typeof quotaSchema>): NamespaceQuota {
  // Admission goes by the status, which is empty until the quota's controller has been there.
  const written = Object.keys(status.hard).length > 0 ? status.hard : spec.hard;
  const entries = [...quantitiesOf(written)].map(([key, hard]): QuotaEntry => {
    const [meaning, used] = [meaningOf(key), status.used.get(key)];
    return withoutUnset({
      key,
      ...meaning,
      hard: toStored(meaning.resource, hard),
      written: written[key] as string,
      used: used === undefined ? undefined : toStored(meaning.resource, used),
    });
  });
  return {
    name: metadata.name,
    scopes: [
      ...spec.scopes.map((name) => ({ name, operator: "Exists" as const, values: [] })),
      ...spec.scopeSelector.matchExpressions.map(({ scopeName: name, ...rest }) => ({
        name,
        ...rest,
      })),
    ],
    entries: entries.sort((one, two) => (one.key < two.key ? -1 : 1)),
  };
}

/** Quotas never add up: of each resource, the tightest binds. One past our largest amount never can. */
export function limitOf(quotas: readonly NamespaceQuota[]): Amounts {
  const entries = quotas.flatMap((quota) =>
    quota.entries.filter((entry) => isRoleLimit(quota, entry) && entry.hard <= LIMITS.amount),
  );
  return amountsFrom(entries.map(({ resource }) => resource).sort(compareResources), (resource) => {
    const tightest = Math.min(
      ...entries.filter((entry) => entry.resource === resource).map(({ hard }) => hard),
    );
    return resource === "gpu" ? tightest - (tightest % 1_000) : tightest;
  });
}
