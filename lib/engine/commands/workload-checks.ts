/** What makes a workload wrong in itself, whatever the cluster. */
import type { Amounts, Limits } from "@/lib/model/amounts";
import { isSameData } from "@/lib/model/equal";
import { contrast, counted } from "@/lib/model/format";
import { EVERY_NODE, type TaskSpec, type WorkloadRecord } from "@/lib/model/records";
import { Refusal } from "@/lib/model/refusal";
import { resourceNoun } from "@/lib/model/resources";
import { DEFAULT_ROLE, isWithin } from "@/lib/model/role-path";
import { ruleBreachOf } from "../request-rules";
import type { ClusterState } from "../state";
import { ceilingsOf, primarySpecOf } from "../task-spec";

function requireLimitsCover(requests: Amounts, limits: Limits, owner: string, field: string): void {
  for (const [resource, request] of Object.entries(requests)) {
    const limit = limits[resource];
    if (typeof limit !== "number" || limit >= request) continue;
    const [most, asked] = contrast(resource, limit, request);
    throw new Refusal(
      "invalid",
      `The ${resourceNoun(resource)} limit of ${owner}, ${most}, is below its request of ${asked}.`,
      { field: `${field}.${resource}` },
    );
  }
}

export function requireSoundWorkload(workload: WorkloadRecord, spec: TaskSpec): void {
  const names = new Set<string>();
  workload.containers.forEach(({ name, cpuShares, requests, limits, settings }, at) => {
    if (names.has(name)) {
      const message = `${workload.name} has two containers named "${name}".`;
      throw new Refusal("invalid", message, { field: `containers.${at}.name` });
    }
    names.add(name);
    requireLimitsCover(requests, limits, `container ${name}`, `containers.${at}.limits`);
    if (cpuShares && settings?.cpuPercent) {
      const message = `Container ${name} may have CPU shares or a CPU percent, but not both.`;
      throw new Refusal("invalid", message, { field: `containers.${at}.settings.cpuPercent` });
    }
  });
  requireLimitsCover(spec.requests, ceilingsOf(spec), workload.name, "limits");
  if (workload.primaryRequests) {
    const primary = primarySpecOf(workload);
    const owner = `a primary of ${workload.name}`;
    requireLimitsCover(primary.requests, ceilingsOf(primary), owner, "primaryRequests");
  }

  for (const pool of workload.acceptedRoles ?? []) {
    if (pool === DEFAULT_ROLE || isWithin(workload.role, pool)) continue;
    const message = `Work of ${workload.role} cannot use what is reserved for ${pool}.`;
    throw new Refusal("invalid", message, { field: "acceptedRoles" });
  }
}

export function requireWholeSets(workload: WorkloadRecord): void {
  const { name, replicas, partitions = 1, primaryRequests } = workload;
  if (replicas === EVERY_NODE) {
    if (!primaryRequests) return;
    const message = `${name} has primaries, so it cannot run on every node.`;
    throw new Refusal("invalid", message, { field: "replicas" });
  }
  if (replicas % partitions === 0) return;
  const message = `${counted(replicas, "replica")} of ${name} cannot be divided equally among ${counted(partitions, "partition")}.`;
  throw new Refusal("invalid", message, { field: "replicas" });
}

/** Work that is older than a rule may go on as it is, or shrink. */
export function requireRulesKept(state: ClusterState, workload: WorkloadRecord): void {
  const breach = ruleBreachOf(state, workload);
  if (!breach) return;
  const old = state.workloads.get(workload.name)?.record;
  const sizeOf = (one: WorkloadRecord): unknown[] => [
    one.role,
    one.requests,
    one.limits,
    one.containers,
    one.primaryRequests ?? null,
    one.partitions ?? 1,
    // These say how many nodes "every node" is.
    ...(one.replicas === EVERY_NODE ? [one.constraint ?? null, one.tolerations ?? null] : []),
  ];
  const isNoMore =
    old && (workload.replicas === old.replicas || Number(workload.replicas) < Number(old.replicas));
  if (isNoMore && isSameData(sizeOf(old), sizeOf(workload))) return;
  throw new Refusal("request-rules", breach.message, { field: breach.field });
}
