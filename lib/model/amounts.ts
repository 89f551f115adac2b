import { compareResources, scaleOf } from "./resources";

/** Integers by resource: millionths of a core, thousandths of anything else. A missing key is unset. */
export type Amounts = Readonly<Record<string, number>>;

export const UNLIMITED = "unlimited";
export type Limits = Readonly<Record<string, number | typeof UNLIMITED>>;

/** Amounts as the API shows them, in cores and MiB. */
export type PublicAmounts = Record<string, number>;

export const NO_AMOUNTS: Amounts = Object.freeze({});

export function amountOf(amounts: Amounts, resource: string): number {
  return amounts[resource] ?? 0;
}

/** Every resource that any of the maps names, in display order. */
export function resourcesIn(...maps: readonly (Amounts | Limits)[]): string[] {
  const names: string[] = [];
  for (const map of maps) for (const name in map) if (!names.includes(name)) names.push(name);
  return names.sort(compareResources);
}

export function amountsFrom(
  resources: readonly string[],
  amountFor: (resource: string) => number | undefined,
): Amounts {
  const amounts: Record<string, number> = {};
  for (const resource of resources) {
    const amount = amountFor(resource);
    if (amount !== undefined) amounts[resource] = amount;
  }
  return amounts;
}

/** `left + times × right`, leaving out what comes to zero. */
export function addAmounts(left: Amounts, right: Amounts, times: number = 1): Amounts {
  const sum: Record<string, number> = {};
  for (const resource in { ...left, ...right }) {
    const amount = amountOf(left, resource) + times * amountOf(right, resource);
    if (amount !== 0) sum[resource] = amount;
  }
  return sum;
}

export function withoutZeros(amounts: Amounts): Amounts {
  return addAmounts(amounts, NO_AMOUNTS);
}

export function isNothing(amounts: Amounts): boolean {
  return Object.values(amounts).every((amount) => amount === 0);
}

export function toPublic(resource: string, amount: number): number {
  return amount / scaleOf(resource);
}

export function publicAmounts(amounts: Amounts): PublicAmounts {
  return amountsFrom(resourcesIn(amounts), (name) => toPublic(name, amountOf(amounts, name)));
}

export function publicLimits(limits: Limits): Limits {
  return Object.fromEntries(
    Object.entries(limits).map(([resource, limit]) => [
      resource,
      limit === UNLIMITED ? limit : toPublic(resource, limit),
    ]),
  );
}

/** An amount as the API gives it, where an unlimited one is left out, in stored units. */
export function fromPublic(resource: string, amount: number | undefined): number {
  return amount === undefined ? Infinity : Math.round(amount * scaleOf(resource));
}
