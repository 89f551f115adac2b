/** For records: plain data, in which the order of keys and a member that is undefined say nothing. */
export function isSameData(one: unknown, two: unknown): boolean {
  if (one === two) return true;
  if (!(one instanceof Object && two instanceof Object)) return false;
  const [left, right] = [one as Record<string, unknown>, two as Record<string, unknown>];
  for (const key in left) if (!isSameData(left[key], right[key])) return false;
  for (const key in right) if (!(key in left) && right[key] !== undefined) return false;
  return true;
}
