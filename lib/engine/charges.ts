/** What a task puts on the books. */
import { amountOf, publicAmounts, resourcesIn } from "@/lib/model/amounts";
import { formatPorts } from "@/lib/model/ports";
import type { TaskSpec } from "@/lib/model/records";
import type { Traits } from "@/lib/model/reported";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import { formatSpreads } from "@/lib/model/spread";
import { eligibilityKeyOf } from "./eligibility";

export interface Charge {
  readonly resource: string;
  readonly request: number;
  readonly limit: number;
  readonly capped: 0 | 1;
}

interface Analysis {
  readonly full: readonly Charge[];
  readonly asGuest: readonly Charge[];
  readonly processKey: string | undefined;
  /** Worked out when first compared. */
  placingKey?: string;
  wholeKey?: string;
}

const analyses = new WeakMap<TaskSpec, Analysis>();

function analyse(spec: TaskSpec): Analysis {
  const known = analyses.get(spec);
  if (known) return known;
  const full = resourcesIn(spec.requests, spec.limits).map((resource): Charge => ({
    resource,
    request: amountOf(spec.requests, resource),
    limit: amountOf(spec.limits, resource),
    capped: spec.capped.includes(resource) ? 1 : 0,
  }));
  const ofProcess = ({ resource }: Charge): boolean => GOVERNED_RESOURCES.includes(resource);
  const analysis: Analysis =
    spec.process === undefined
      ? { full, asGuest: full, processKey: undefined }
      : {
          full,
          asGuest: full.map((one) => (ofProcess(one) ? { ...one, request: 0, limit: 0 } : one)),
          processKey: JSON.stringify([
            spec.process,
            spec.role,
            GOVERNED_RESOURCES.map((resource) => amountOf(spec.requests, resource)),
          ]),
        };
  analyses.set(spec, analysis);
  return analysis;
}

/** A guest joins a process that already runs on its node, and so pays for no CPU or memory. */
export function chargesOf(spec: TaskSpec, guest: boolean): readonly Charge[] {
  return guest ? analyse(spec).asGuest : analyse(spec).full;
}

/**
 * Equal for tasks that can share a process. Another role or size under the same name is another
 * process, as the old and the new version are during an upgrade.
 */
export function processKeyOf(spec: TaskSpec): string | undefined {
  return spec.process === undefined ? undefined : analyse(spec).processKey;
}

/** Equal for specs that differ in nothing but their limits. */
export function placingKeyOf(spec: TaskSpec): string {
  const analysis = analyse(spec);
  return (analysis.placingKey ??= JSON.stringify([
    spec.role,
    analysis.full.flatMap(({ resource, request }) => (request ? [resource, request] : [])),
    formatPorts(spec.ports),
    spec.acceptedRoles,
    spec.process,
    eligibilityKeyOf(spec),
    spec.apart,
    formatSpreads(spec.spread),
    spec.partitions,
  ]));
}

/** Whether a running task can take on the other spec where it stands. Only limits may differ. */
export function placesAlike(one: TaskSpec, two: TaskSpec): boolean {
  return one === two || placingKeyOf(one) === placingKeyOf(two);
}

function traitsKeyOf({ bound, gates, unmodelled, scopes = {} }: Traits): unknown[] {
  return [bound, gates, unmodelled, Object.entries(scopes).sort()];
}

/** Equal for equal specs, whatever the order of their keys, which a store need not keep. */
export function specKeyOf(spec: TaskSpec): string {
  return (analyse(spec).wholeKey ??=
    placingKeyOf(spec) +
    JSON.stringify([
      publicAmounts(spec.requests),
      publicAmounts(spec.limits),
      spec.capped,
      spec.traits && traitsKeyOf(spec.traits),
    ]));
}

export function isSameSpec(one: TaskSpec, two: TaskSpec): boolean {
  return one === two || specKeyOf(one) === specKeyOf(two);
}
