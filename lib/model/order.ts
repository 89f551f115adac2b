import type { TaskKey } from "./records";

/** Orders by UTF-16 code unit, which unlike a locale's order is the same on every machine. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : left > right ? 1 : 0;
}

export function compareTasks(one: TaskKey, two: TaskKey): number {
  return compareText(one.workload, two.workload) || one.index - two.index;
}

const KEYS_KEPT = 50_000;
const naturalKeys = new Map<string, string>();

/**
 * A key whose plain order ignores case and puts `node-2` before `node-10`. Every page sorts the
 * same few thousand roles and labels, so their keys are kept.
 */
export function naturalKey(text: string): string {
  let key = naturalKeys.get(text);
  if (key === undefined) {
    key = text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(12, "0"));
    if (naturalKeys.size >= KEYS_KEPT) naturalKeys.clear();
    naturalKeys.set(text, key);
  }
  return key;
}
