/** Measured use, summed over only the pods that have a sample. */
import { addAmounts, type Amounts, amountsFrom, type Limits } from "@/lib/model/amounts";
import type { Measured, Use } from "@/lib/model/reported";
import { GOVERNED_RESOURCES } from "@/lib/model/resources";
import type { Facts } from "./facts";
import type { Shape } from "./pods";
import { amountsOf, only, plus, type Quantities, toStored } from "./quantity";

/** The part of it that is shown. Throws a refusal if that is past any amount. */
export function sampleOf(usage: Quantities): Quantities {
  const sample = only(usage, (name) => GOVERNED_RESOURCES.includes(name));
  amountsOf(sample);
  return sample;
}

export function usedOf(usage: Quantities): Amounts {
  return amountsFrom(GOVERNED_RESOURCES, (resource) => {
    const amount = usage.get(resource);
    return amount === undefined ? undefined : toStored(resource, amount);
  });
}

interface Part {
  readonly usage: Quantities;
  readonly requests: Amounts;
  readonly limits: Limits;
}

/** A resource that any of the samples lacks is unknown. */
function sumOf(parts: readonly Part[]): Use {
  const used = usedOf(parts.map(({ usage }) => usage).reduce(plus));
  const requests = parts
    .map((part) => part.requests)
    .reduce((sum, more) => addAmounts(sum, more), {});
  return {
    used: amountsFrom(GOVERNED_RESOURCES, (name) =>
      parts.every(({ usage }) => usage.has(name)) ? used[name] : undefined,
    ),
    requests: amountsFrom(GOVERNED_RESOURCES, (name) => requests[name] ?? 0),
    limits: amountsFrom(
      GOVERNED_RESOURCES,
      (name) => parts.reduce((sum, { limits }) => sum + Number(limits[name]), 0) || undefined,
    ),
  };
}

export function measure(
  sampled: readonly (readonly [Shape, Facts["PodMetrics"]])[],
): Measured | undefined {
  // A pod whose sample lacks one of its containers would seem to use less than it does.
  const pods = sampled.filter(([shape, sample]) =>
    shape.containers.every(({ name }) => sample.has(name)),
  );
  if (pods.length === 0) return undefined;
  const containers = new Map<string, Part[]>();
  for (const [shape, sample] of pods) {
    for (const { name, requests, limits } of shape.containers) {
      const part = { usage: sample.get(name) as Quantities, requests, limits };
      if (!containers.get(name)?.push(part)) containers.set(name, [part]);
    }
  }
  return {
    tasks: pods.length,
    ...sumOf(
      pods.map(([shape, sample]) => ({ ...shape, usage: [...sample.values()].reduce(plus) })),
    ),
    containers: [...containers].map(([name, parts]) => ({ name, ...sumOf(parts) })),
  };
}
