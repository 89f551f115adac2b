/** What a pod costs, exactly: its containers, sidecars, start-up, overhead and any resize in flight. */
import { larger, NOTHING, only, overlaid, plus, type Quantities } from "./quantity";
import type { Container, Pod, PodSpec } from "./schemas";

export interface Totals {
  readonly requests: Quantities;
  /** The sum of the limits that are set, which is a ceiling only where it is capped. */
  readonly limits: Quantities;
  readonly isCapped: (resource: string) => boolean;
}

export function isSidecar({ restartPolicy }: Container): boolean {
  return restartPolicy === "Always";
}

/** The greater of the steady load and the peak of start-up. */
function total(
  { containers, initContainers }: PodSpec,
  of: (container: Container) => Quantities,
): Quantities {
  let [sidecars, peak] = [NOTHING, NOTHING];
  for (const container of initContainers) {
    const withThis = plus(sidecars, of(container));
    if (isSidecar(container)) sidecars = withThis;
    peak = larger(peak, withThis);
  }
  return larger(containers.map(of).reduce(plus, sidecars), peak);
}

/** A limit stands in for a request that is absent, but not for one of 0. */
export function requestsOf({ resources: { requests, limits } }: Container): Quantities {
  return overlaid(limits, requests);
}

function podLevel(quantities: Quantities): Quantities {
  return only(quantities, (name) => /^(cpu|memory|hugepages-.*)$/.test(name));
}

export function totalsOf(spec: PodSpec, status?: Pod["status"]): Totals {
  const { containerStatuses = [], initContainerStatuses = [] } = status ?? {};
  const statuses = [...containerStatuses, ...initContainerStatuses].filter((one) => one.resources);
  const statusOf = ({ name }: Container): (typeof statuses)[number] | undefined =>
    statuses.find((one) => one.name === name);
  const isInfeasible = status?.conditions.some(
    ({ type, reason }) => type === "PodResizePending" && reason === "Infeasible",
  );
  // Each of these is the whole pod at one stage of a resize. A container with no status is as its spec says.
  const largestOf = (
    inSpec: (one: Container) => Quantities,
    ...stages: ((status: (typeof statuses)[number]) => Quantities)[]
  ): Quantities => {
    if (statuses.length === 0) return total(spec, inSpec);
    return stages
      .map((stage) =>
        total(spec, (container) => {
          const reported = statusOf(container);
          return reported ? stage(reported) : inSpec(container);
        }),
      )
      .reduce(larger, isInfeasible ? NOTHING : total(spec, inSpec));
  };

  const ofContainers = largestOf(
    requestsOf,
    (one) => one.allocatedResources,
    (one) => one.resources?.requests ?? NOTHING,
  );
  const own = podLevel(spec.resources.limits);
  const limits = overlaid(
    largestOf(
      (one) => one.resources.limits,
      (one) => one.resources?.limits ?? NOTHING,
    ),
    own,
  );
  const requests = [own, ofContainers, podLevel(spec.resources.requests)].reduce(overlaid);
  return {
    requests: plus(requests, spec.overhead),
    limits: plus(
      limits,
      only(spec.overhead, (name) => limits.get(name)),
    ),
    isCapped: (name) =>
      Boolean(own.get(name)) ||
      // No runtime lets a container past its extended resources or huge pages.
      !["cpu", "memory", "ephemeral-storage"].includes(name) ||
      [...spec.containers, ...spec.initContainers].every(({ resources }) =>
        resources.limits.get(name),
      ),
  };
}
