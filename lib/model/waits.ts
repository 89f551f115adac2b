/** How long tasks waited, as counts in bins that each span a tenth more than the last. */
export type Waits = Readonly<Record<number, number>>;

const GROWTH = 1.1;

/** Bin 0 is under a second. */
export function binOf(milliseconds: number): number {
  return milliseconds < 1_000
    ? 0
    : 1 + Math.floor(Math.log(milliseconds / 1_000) / Math.log(GROWTH));
}

export function joinWaits(one: Waits = {}, two: Waits = {}): Waits {
  const sum: Record<string, number> = { ...one };
  for (const [bin, count] of Object.entries(two)) sum[bin] = (sum[bin] ?? 0) + count;
  return sum;
}

export function countOf(waits: Waits): number {
  return Object.values(waits).reduce((sum, count) => sum + count, 0);
}

/** In seconds, by nearest rank: the middle of its bin, and so within 5%. Undefined of no waits. */
export function waitAt(waits: Waits, fraction: number): number | undefined {
  let rank = Math.ceil(fraction * countOf(waits));
  // Keys that are whole numbers come in ascending order.
  for (const [bin, count] of Object.entries(waits)) {
    if ((rank -= count) <= 0)
      return bin === "0" ? 0 : Math.round(GROWTH ** (Number(bin) - 0.5) * 10) / 10;
  }
  return undefined;
}
