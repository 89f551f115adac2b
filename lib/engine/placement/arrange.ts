/** An order for the leaves of a complete binary tree in which each branch holds like points. */

/** Branches this small are cheaper to search than to arrange. */
const SMALLEST_SPLIT = 4;

/** Moves the slots with the lowest keys to before `middle`, by Hoare's selection. */
function divide(
  order: Int32Array,
  keys: Float64Array,
  from: number,
  middle: number,
  to: number,
): void {
  let [low, high] = [from, to - 1];
  while (low < high) {
    const pivot = keys[middle] as number;
    let [up, down] = [low, high];
    while (up <= down) {
      while ((keys[up] as number) < pivot) up++;
      while ((keys[down] as number) > pivot) down--;
      if (up > down) break;
      const slot = order[up] as number;
      const key = keys[up] as number;
      order[up] = order[down] as number;
      keys[up++] = keys[down] as number;
      order[down] = slot;
      keys[down--] = key;
    }
    if (down < middle) low = up;
    if (middle < up) high = down;
  }
}

/**
 * The slots from 0 to `count`, as a k-d tree has them: each branch is halved by the next of
 * `columns`, in turn, in which its points differ.
 */
export function arranged(
  count: number,
  leaves: number,
  columns: readonly number[],
  valueAt: (slot: number, column: number) => number,
): Int32Array {
  const order = Int32Array.from({ length: count }, (_, slot) => slot);
  const keys = new Float64Array(count);

  const split = (from: number, size: number, turn: number): void => {
    const to = Math.min(count, from + size);
    const middle = from + size / 2;
    if (to - from <= SMALLEST_SPLIT) return;
    if (middle >= to) return split(from, size / 2, turn);
    for (let next = turn; next < turn + columns.length; next++) {
      const column = columns[next % columns.length] as number;
      let differ = false;
      for (let at = from; at < to; at++) {
        keys[at] = valueAt(order[at] as number, column);
        differ ||= keys[at] !== keys[from];
      }
      if (!differ) continue;
      divide(order, keys, from, middle, to);
      split(from, size / 2, next + 1);
      return split(middle, size / 2, next + 1);
    }
  };
  split(0, leaves, 0);
  return order;
}
