/** The start of a sorted list, without sorting the whole of it. */

/** Compared member by member. The last members must tell any two rows apart. */
export type SortKey = readonly (string | number)[];

export interface Ordering<Row> {
  readonly keyOf: (row: Row) => SortKey;
  /** The one member of the key that sorts downwards, so that ties stay in order of name. */
  readonly reversed?: number;
}

function compareKeys(one: SortKey, two: SortKey, reversed?: number): number {
  for (let at = 0; at < one.length && at < two.length; at++) {
    const left = one[at] as string | number;
    const right = two[at] as string | number;
    if (left !== right) return left < right === (at === reversed) ? 1 : -1;
  }
  return one.length - two.length;
}

/** The first `count` rows in order, from just past the key `after`. */
export function firstRows<Row>(
  rows: readonly Row[],
  ordering: Ordering<Row>,
  count: number,
  after?: SortKey,
): Row[] {
  const compare = (one: SortKey, two: SortKey): number => compareKeys(one, two, ordering.reversed);
  const kept: { row: Row; key: SortKey }[] = [];
  let cutoff: SortKey | undefined;
  const trim = (): void => {
    kept.sort((one, two) => compare(one.key, two.key)).splice(count);
    cutoff = kept[count - 1]?.key;
  };
  for (const row of rows) {
    const key = ordering.keyOf(row);
    if ((after && compare(key, after) <= 0) || (cutoff && compare(key, cutoff) > 0)) continue;
    if (kept.push({ row, key }) >= 2 * count) trim();
  }
  trim();
  return kept.map(({ row }) => row);
}
