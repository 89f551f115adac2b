/** Arithmetic on resources and ports together. */
import { addAmounts, amountOf, amountsFrom, isNothing } from "./amounts";
import { describeAmounts, listed } from "./format";
import { describePorts, intersectPorts, mergePorts, NO_PORTS, subtractPorts } from "./ports";
import type { Holding } from "./records";

export const NO_HOLDING: Holding = { resources: {}, ports: NO_PORTS };

export function holdsNothing({ resources, ports }: Holding): boolean {
  return isNothing(resources) && ports.length === 0;
}

export function joinHoldings(one: Holding, two: Holding): Holding {
  return {
    resources: addAmounts(one.resources, two.resources),
    ports: mergePorts(one.ports, two.ports),
  };
}

export function commonHolding(one: Holding, two: Holding): Holding {
  return {
    resources: amountsFrom(
      Object.keys(one.resources),
      (name) => Math.min(amountOf(one.resources, name), amountOf(two.resources, name)) || undefined,
    ),
    ports: intersectPorts(one.ports, two.ports),
  };
}

/** What `one` has beyond `two`. */
export function holdingBeyond(one: Holding, two: Holding): Holding {
  return {
    resources: addAmounts(one.resources, commonHolding(one, two).resources, -1),
    ports: subtractPorts(one.ports, two.ports),
  };
}

/** "4 cores and ports 8112-8114". */
export function describeHolding({ resources, ports }: Holding): string {
  return listed([
    ...(isNothing(resources) ? [] : [describeAmounts(resources)]),
    ...(ports.length > 0 ? [describePorts(ports)] : []),
  ]);
}
