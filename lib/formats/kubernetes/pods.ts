/** A pod as a task: its shape, and the workload that it belongs to. */
import { createHash } from "node:crypto";
import {
  type Amounts,
  amountOf,
  amountsFrom,
  isNothing,
  type Limits,
  resourcesIn,
  UNLIMITED,
} from "@/lib/model/amounts";
import { withoutUnset } from "@/lib/model/equal";
import { LIMITS } from "@/lib/model/limits";
import type { Container, WorkloadRecord } from "@/lib/model/records";
import { ONE_POD, type Traits } from "@/lib/model/reported";
import { placementOf, scopesOf } from "./pod-rules";
import { isSidecar, requestsOf, totalsOf } from "./pod-totals";
import { amountsOf, limitAmountsOf, theirName } from "./quantity";
import type { Pod, PodSpec } from "./schemas";

export type Shape = Pick<
  WorkloadRecord,
  "requests" | "limits" | "containers" | "constraint" | "tolerations" | "traits"
>;

/** Here a request alone would also be the limit, so each resource without a ceiling says so. */
function explicit(
  requests: Amounts,
  sums: Amounts,
  isCapped: (resource: string) => boolean,
): Limits {
  return Object.fromEntries(
    resourcesIn(requests, sums).map((resource) => {
      const sum = amountOf(sums, resource);
      return [
        resource,
        sum > 0 && sum >= amountOf(requests, resource) && isCapped(resource) ? sum : UNLIMITED,
      ];
    }),
  );
}

function containersOf({ containers, initContainers }: PodSpec): Container[] {
  return [...containers, ...initContainers.filter(isSidecar)]
    .slice(0, LIMITS.containers)
    .map((container) => {
      const requests = amountsOf(requestsOf(container));
      return {
        name: container.name,
        requests,
        limits: explicit(requests, limitAmountsOf(container.resources.limits), () => true),
      };
    });
}

interface Standing {
  readonly status?: Pod["status"];
  readonly bound?: Traits["bound"];
  readonly unmodelled?: readonly string[];
}

export function shapeOf(spec: PodSpec, { status, bound, unmodelled: more = [] }: Standing): Shape {
  const totals = totalsOf(spec, status);
  const [requests, sums] = [amountsOf(totals.requests), limitAmountsOf(totals.limits)];
  const limits = explicit(requests, sums, (resource) => totals.isCapped(theirName(resource)));
  const partialLimits = amountsFrom(
    resourcesIn(sums),
    (resource) => (limits[resource] === UNLIMITED && sums[resource]) || undefined,
  );
  const { unmodelled, ...rules } = placementOf(
    spec,
    bound !== "daemon" || spec.nodeName === undefined,
  );
  const some = (texts: string[]): string[] | undefined => (texts.length > 0 ? texts : undefined);
  const scopes = scopesOf(spec);
  return withoutUnset({
    requests: { ...requests, ...ONE_POD },
    limits,
    containers: containersOf(spec),
    ...rules,
    traits: withoutUnset({
      partialLimits: isNothing(partialLimits) ? undefined : partialLimits,
      bound,
      gates: spec.nodeName ? undefined : some(spec.schedulingGates.map(({ name }) => name)),
      unmodelled: some([...unmodelled, ...more]),
      scopes: Object.keys(scopes).length > 0 ? scopes : undefined,
    }),
  });
}

/** Leaves room for a suffix, such as that of pods that are being deleted. */
const LONGEST_NAME = LIMITS.nameLength - 20;

/** As kubectl names an object, within its namespace. */
export function workloadNameOf(namespace: string, kind: string, name: string): string {
  const whole = `${namespace}/${kind.toLowerCase()}/${name}`;
  if (whole.length <= LONGEST_NAME) return whole;
  return `${whole.slice(0, LONGEST_NAME - 9)}~${createHash("sha256").update(whole).digest("hex").slice(0, 8)}`;
}

export function ownerOf({ metadata, spec }: Pod): { workload: string; bound?: Traits["bound"] } {
  const { namespace, name, labels, annotations, ownerReferences } = metadata;
  const without = (text: string, suffix: string | undefined): string =>
    suffix && text.endsWith(`-${suffix}`) ? text.slice(0, -suffix.length - 1) : text;
  if (annotations["kubernetes.io/config.mirror"]) {
    return {
      workload: workloadNameOf(namespace, "static", without(name, spec.nodeName)),
      bound: "static",
    };
  }
  const owner = ownerReferences.find(({ controller }) => controller) ??
    ownerReferences[0] ?? { kind: "Pod", name };
  // A Deployment names each of its ReplicaSets after itself and the hash of its template.
  const stem =
    owner.kind === "ReplicaSet" ? without(owner.name, labels["pod-template-hash"]) : owner.name;
  return {
    workload: workloadNameOf(namespace, stem === owner.name ? owner.kind : "Deployment", stem),
    bound: owner.kind === "DaemonSet" ? "daemon" : undefined,
  };
}
