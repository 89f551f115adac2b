import type { Parsed } from "./refusal";

/** How a partition's replicas are spread over the values of one property of the nodes. */
export interface Spread {
  readonly by: string;
  /** The most for each value. Unset, they are kept even. */
  readonly most?: number;
}

/** "rack, zone=2", which `parseSpreads` reads back. */
export function formatSpreads(spreads: readonly Spread[] = []): string {
  return spreads.map(({ by, most }) => (most === undefined ? by : `${by}=${most}`)).join(", ");
}

export function describeSpread({ by, most }: Spread): string {
  return most === undefined ? `evenly by ${by}` : `at most ${most} for each ${by}`;
}

export function parseSpreads(text: string): Parsed<Spread[]> {
  const spreads: Spread[] = [];
  for (const part of text.split(/[,;]/).filter((one) => one.trim())) {
    const [by = "", most, ...rest] = part.split("=").map((word) => word.trim());
    if (!by || rest.length > 0 || (most !== undefined && !/^[1-9]\d*$/.test(most))) {
      return { ok: false, problem: `Write "${part.trim()}" as a property, or as property=count` };
    }
    spreads.push(most === undefined ? { by } : { by, most: Number(most) });
  }
  return { ok: true, value: spreads };
}
