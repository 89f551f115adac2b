/** What a workload's written requests and limits come to, for a task and for each container. */
import {
  type Amounts,
  amountsFrom,
  type Limits,
  resourcesIn,
  UNLIMITED,
} from "@/lib/model/amounts";
import type { Container, TaskSpec, WorkloadRecord } from "@/lib/model/records";

interface Written {
  readonly requests: Amounts;
  readonly limits: Limits;
}

/** A request alone is also the limit. Undefined when nothing is written. */
function writtenLimit(holder: Written, resource: string): number | typeof UNLIMITED | undefined {
  return holder.limits[resource] ?? holder.requests[resource];
}

function ceilingOf(holder: Written, resource: string): number | undefined {
  const limit = writtenLimit(holder, resource);
  return limit === UNLIMITED ? undefined : limit;
}

/** A limit alone means a request of 0. */
function requestOf(holder: Written, resource: string): number | undefined {
  return holder.requests[resource] ?? (ceilingOf(holder, resource) === undefined ? undefined : 0);
}

function sumOfSet(amounts: readonly (number | undefined)[]): number | undefined {
  const set = amounts.filter((amount) => amount !== undefined);
  return set.length === 0 ? undefined : set.reduce((sum, amount) => sum + amount);
}

function resourcesOf(...holders: readonly Written[]): string[] {
  return resourcesIn(
    ...holders.map(({ requests }) => requests),
    ...holders.map(({ limits }) => limits),
  );
}

export function taskSpecOf(workload: WorkloadRecord): TaskSpec {
  const { role, containers, ports, process, acceptedRoles } = workload;
  const { constraint, tolerations, apart, spread, partitions, traits } = workload;
  const resources = resourcesOf(workload, ...containers);
  const ceilings = (resource: string): (number | undefined)[] =>
    (writtenLimit(workload, resource) === undefined ? containers : [workload]).map((holder) =>
      ceilingOf(holder, resource),
    );
  return {
    role,
    requests: amountsFrom(
      resources,
      (resource) =>
        workload.requests[resource] ??
        sumOfSet(containers.map((container) => requestOf(container, resource))) ??
        requestOf(workload, resource),
    ),
    limits: amountsFrom(
      resources,
      (resource) => sumOfSet(ceilings(resource)) ?? traits?.partialLimits?.[resource],
    ),
    capped: resources.filter((resource) => !ceilings(resource).includes(undefined)),
    ports,
    ...(process !== undefined && { process }),
    ...(acceptedRoles !== undefined && { acceptedRoles }),
    ...(constraint !== undefined && { constraint }),
    ...(tolerations !== undefined && { tolerations }),
    ...(apart !== undefined && { apart }),
    ...(spread !== undefined && { spread }),
    ...(partitions !== undefined && { partitions }),
    ...(traits !== undefined && { traits }),
  };
}

/** The workload as its primaries have it. */
export function asPrimary(workload: WorkloadRecord): WorkloadRecord {
  return { ...workload, requests: { ...workload.requests, ...workload.primaryRequests } };
}

export function primarySpecOf(workload: WorkloadRecord): TaskSpec {
  return taskSpecOf(asPrimary(workload));
}

/** The limits that really hold the task: its limit sum, where it is capped. */
export function ceilingsOf(spec: TaskSpec): Amounts {
  return amountsFrom(spec.capped, (resource) => spec.limits[resource]);
}

/** Whole parts in proportion to the shares, which add up to exactly `total`. */
function splitByShares(total: number, shares: readonly number[]): number[] {
  const all = BigInt(shares.reduce((sum, share) => sum + share, 0));
  const parts = shares.map((share) => {
    const scaled = BigInt(total) * BigInt(share);
    return { amount: Number(scaled / all), remainder: Number(scaled % all) };
  });
  const left = parts.reduce((rest, { amount }) => rest - amount, total);
  const neediest = parts.toSorted((one, two) => two.remainder - one.remainder).slice(0, left);
  for (const part of neediest) part.amount++;
  return parts.map(({ amount }) => amount);
}

export interface ContainerAmounts extends Omit<Container, "limits"> {
  readonly limits: Amounts;
}

/** The workload's own CPU limit, and the shares by which its containers divide it. */
export function cpuDivisionOf(workload: WorkloadRecord): {
  limit: number | undefined;
  shares: number[];
  /** A container lacks shares, so that all count the same. */
  isEqual: boolean;
} {
  const written = workload.containers.map(({ cpuShares }) => cpuShares ?? 0);
  const isEqual = written.includes(0);
  return {
    // A platform's total is the sum of its containers' own.
    limit: workload.traits ? undefined : ceilingOf(workload, "cpu"),
    shares: isEqual ? written.fill(1) : written,
    isEqual,
  };
}

export function containerAmountsOf(workload: WorkloadRecord): ContainerAmounts[] {
  const { containers } = workload;
  const { limit, shares } = cpuDivisionOf(workload);
  const split = limit === undefined ? [] : splitByShares(limit, shares);

  return containers.map((container, at) => {
    const resources = resourcesOf(container);
    const limits = { ...amountsFrom(resources, (resource) => ceilingOf(container, resource)) };
    const part = split[at];
    // A limit that a container states for itself can tighten its part, never widen it.
    const stated = container.limits.cpu;
    if (part !== undefined) limits.cpu = typeof stated === "number" ? Math.min(part, stated) : part;
    return {
      ...container,
      requests: amountsFrom(resources, (resource) => requestOf(container, resource)),
      limits,
    };
  });
}
