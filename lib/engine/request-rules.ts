/** Quota counts requests, so these rules keep work from escaping it by requesting little or nothing. */
import { amountOf } from "@/lib/model/amounts";
import { contrast, formatNumber } from "@/lib/model/format";
import type { RequestRules, TaskSpec, WorkloadRecord } from "@/lib/model/records";
import { GOVERNED_RESOURCES, resourceNoun } from "@/lib/model/resources";
import { lineageBooks } from "./read";
import type { ClusterState } from "./state";
import { primarySpecOf, taskSpecOf } from "./task-spec";

export interface RuleBreach {
  readonly message: string;
  readonly field: string;
}

/** Those of the role and of its ancestors, which all hold. */
export function rulesOver(
  state: ClusterState,
  role: string,
): { role: string; rules: RequestRules }[] {
  return lineageBooks(state, role).flatMap(({ path, record }) =>
    record?.rules ? [{ role: path, rules: record.rules }] : [],
  );
}

function breachBy(
  name: string,
  spec: TaskSpec,
  role: string,
  { require, maxLimitRatio }: RequestRules,
): RuleBreach | undefined {
  const missing = require.find((resource) => amountOf(spec.requests, resource) === 0);
  if (missing !== undefined) {
    const message = `Work of ${role} must request ${resourceNoun(missing)}, and ${name} requests none.`;
    return { message, field: `requests.${missing}` };
  }
  if (maxLimitRatio === undefined) return undefined;
  for (const resource of GOVERNED_RESOURCES) {
    const [request, limit] = [amountOf(spec.requests, resource), amountOf(spec.limits, resource)];
    const isCapped = spec.capped.includes(resource);
    if (isCapped && limit <= Math.round(request * maxLimitRatio)) continue;
    const [most, asked] = contrast(resource, limit, request);
    const has = isCapped ? `has ${most} on a request of ${asked}` : "has none";
    const message = `Work of ${role} needs a ${resourceNoun(resource)} limit of at most ${formatNumber(maxLimitRatio, 6)} times its request, and ${name} ${has}.`;
    return { message, field: `limits.${resource}` };
  }
  return undefined;
}

/** The first rule that the workload's tasks break. */
export function ruleBreachOf(
  state: ClusterState,
  workload: WorkloadRecord,
): RuleBreach | undefined {
  for (const { role, rules } of rulesOver(state, workload.role)) {
    const specs = [
      taskSpecOf(workload),
      ...(workload.primaryRequests ? [primarySpecOf(workload)] : []),
    ];
    const breach = specs.map((spec) => breachBy(workload.name, spec, role, rules)).find(Boolean);
    if (breach) return breach;
  }
  return undefined;
}
