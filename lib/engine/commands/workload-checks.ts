/** What makes a workload wrong in itself, whatever the cluster. */
import type { Amounts, Limits } from "@/lib/model/amounts";
import { formatAmount } from "@/lib/model/format";
import type { TaskSpec, WorkloadRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { DEFAULT_ROLE, isWithin } from "@/lib/model/role-path";
import { ceilingsOf } from "../task-spec";

function requireLimitsCover(requests: Amounts, limits: Limits, owner: string, field: string): void {
  for (const [resource, request] of Object.entries(requests)) {
    const limit = limits[resource];
    if (typeof limit !== "number" || limit >= request) continue;
    throw new Refusal(
      "invalid",
      `The ${resourceNoun(resource)} limit of ${owner}, ${formatAmount(resource, limit)}, is below its request of ${formatAmount(resource, request)}.`,
      { field: `${field}.${resource}` },
    );
  }
}

export function requireSoundWorkload(workload: WorkloadRecord, spec: TaskSpec): void {
  const names = new Set<string>();
  workload.containers.forEach(({ name, requests, limits }, at) => {
    if (names.has(name)) {
      const message = `${workload.name} has two containers named "${name}".`;
      throw new Refusal("invalid", message, { field: `containers.${at}.name` });
    }
    names.add(name);
    requireLimitsCover(requests, limits, `container ${name}`, `containers.${at}.limits`);
  });
  requireLimitsCover(spec.requests, ceilingsOf(spec), workload.name, "limits");

  for (const pool of workload.acceptedRoles ?? []) {
    if (pool === DEFAULT_ROLE || isWithin(workload.role, pool)) continue;
    const message = `Work of ${workload.role} cannot use what is reserved for ${pool}.`;
    throw new Refusal("invalid", message, { field: "acceptedRoles" });
  }
}
