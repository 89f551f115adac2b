import { toPublic } from "@/lib/model/amounts";
import { describeScopes, type Namespace } from "@/lib/model/reported";
import type { RoleItem } from "./schemas";

export function resourceQuotaItems(namespace: Namespace | undefined): RoleItem["resourceQuotas"] {
  return namespace?.quotas.flatMap(({ name, scopes, entries }) =>
    entries.map(({ key, resource, hard, used }) => ({
      quota: name,
      scopes: describeScopes(scopes),
      key,
      hard: toPublic(resource, hard),
      used: used === undefined ? undefined : toPublic(resource, used),
    })),
  );
}
