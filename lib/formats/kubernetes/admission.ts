/** What Kubernetes does to a new pod before any quota counts it: defaults, and the refusals of its namespace. */
import { appliesTo, type LimitRule, type Namespace } from "@/lib/model/reported";
import { scopesOf } from "./pod-rules";
import { requestsOf, totalsOf } from "./pod-totals";
import { ONE, type Quantities, quantitiesOf } from "./quantity";
import type { Container, PodSpec } from "./schemas";

type Sizes = Pick<Container["resources"], "requests" | "limits">;

/** The first range that has a default gives it. */
export function withDefaults(spec: PodSpec, rules: readonly LimitRule[]): PodSpec {
  const forContainers = rules.filter(({ type }) => type === "Container").reverse();
  const [limits, requests] = [
    forContainers.flatMap((rule) => [...quantitiesOf({ ...rule.max, ...rule.default })]),
    forContainers.flatMap((rule) => [
      ...quantitiesOf({ ...rule.min, ...rule.max, ...rule.default, ...rule.defaultRequest }),
    ]),
  ];
  const filled = (container: Container): Container => ({
    ...container,
    resources: {
      requests: new Map([...requests, ...requestsOf(container)]),
      limits: new Map([...limits, ...container.resources.limits]),
    },
  });
  return {
    ...spec,
    containers: spec.containers.map(filled),
    initContainers: spec.initContainers.map(filled),
  };
}

function invalidity({
  requests,
  limits,
}: {
  requests: Quantities;
  limits: Quantities;
}): string | undefined {
  for (const [name, request] of requests) {
    const limit = limits.get(name);
    if (limit !== undefined && request > limit) return `requests more ${name} than its limit`;
    const isExact = name.includes("/") || name.startsWith("hugepages-");
    if (isExact && request !== limit) return `needs a limit of ${name} equal to its request`;
    if (name.includes("/") && request % ONE > 0n) return `needs a whole number of ${name}`;
  }
  return undefined;
}

function breachOf(
  rule: LimitRule,
  { requests, limits }: Record<keyof Sizes, Quantities>,
): string | undefined {
  const by = `the LimitRange ${rule.range}`;
  for (const [name, least] of quantitiesOf(rule.min)) {
    if ((requests.get(name) ?? -1n) < least)
      return `must request at least ${rule.min[name]} of ${name}, by ${by}`;
  }
  for (const [name, most] of quantitiesOf(rule.max)) {
    if ((limits.get(name) ?? most + 1n) > most)
      return `needs a ${name} limit of at most ${rule.max[name]}, by ${by}`;
  }
  for (const [name, ratio] of quantitiesOf(rule.maxLimitRequestRatio)) {
    const [request, limit] = [requests.get(name), limits.get(name)];
    if (request && limit && limit * ONE <= request * ratio) continue;
    return `needs a ${name} limit of at most ${rule.maxLimitRequestRatio[name]} times its request, by ${by}`;
  }
  return undefined;
}

/** Why no such pod would be created. `spec` has its defaults. */
export function refusalOf(spec: PodSpec, namespace: Namespace | undefined): string | undefined {
  const { limitRules = [], quotas = [] } = namespace ?? {};
  const breachAs = (type: string, sizes: Record<keyof Sizes, Quantities>): string | undefined =>
    limitRules
      .map((rule) => (rule.type === type ? breachOf(rule, sizes) : undefined))
      .find(Boolean);
  const hasOwn = spec.resources.requests.size + spec.resources.limits.size > 0;
  const stated = (hasOwn ? [] : quotas)
    .filter((quota) => appliesTo(quota, { scopes: scopesOf(spec) }))
    .flatMap(({ name, entries }) => entries.map((entry) => ({ quota: name, ...entry })))
    .filter(({ resource }) => resource === "cpu" || resource === "memory");
  for (const { name, resources } of [...spec.containers, ...spec.initContainers]) {
    const lacking = stated.find(
      ({ side = "requests", resource }) => !resources[side].has(resource),
    );
    const problem =
      invalidity(resources) ??
      breachAs("Container", resources) ??
      (lacking &&
        `must state ${lacking.side}.${lacking.resource}, which the quota ${lacking.quota} counts`);
    if (problem) return `The container ${name} ${problem}.`;
  }
  const ofContainers = totalsOf({
    ...spec,
    resources: { requests: new Map(), limits: new Map() },
    overhead: new Map(),
  }).requests;
  const [short] =
    [...spec.resources.requests].find(([name, own]) => own < (ofContainers.get(name) ?? 0n)) ?? [];
  const problem = short
    ? `requests less ${short} than its containers do`
    : (invalidity(spec.resources) ?? breachAs("Pod", totalsOf(spec)));
  return problem && `The pod ${problem}.`;
}
