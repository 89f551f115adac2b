/** For records: plain data, in which the order of keys and a member that is undefined say nothing. */
export function isSameData(one: unknown, two: unknown): boolean {
  if (one === two) return true;
  if (!(one instanceof Object && two instanceof Object)) return false;
  const [left, right] = [one as Record<string, unknown>, two as Record<string, unknown>];
  for (const key in left) if (!isSameData(left[key], right[key])) return false;
  for (const key in right) if (!(key in left) && right[key] !== undefined) return false;
  return true;
}

/** Without the members that are undefined, so that a record equals its stored form. */
export function withoutUnset<Value extends object>(record: Value): Value {
  const set: Partial<Value> = {};
  for (const key in record) if (record[key] !== undefined) set[key] = record[key];
  return set as Value;
}
