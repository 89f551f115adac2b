/** Which roles someone may see: the tops of their subtrees, none within another. */
import { isWithin, ROOT_ROLE } from "./role-path";

export type Sight = readonly string[];

export const WHOLE_SIGHT: Sight = [ROOT_ROLE];

/** Stands for every role, workload and reservation that is out of sight. */
export const OTHERS = "others";

export function isWhole(sight: Sight): boolean {
  return sight[0] === ROOT_ROLE;
}

export function covers(sight: Sight, role: string): boolean {
  return sight.some((top) => isWithin(role, top));
}

/** An ancestor is known too: its name is part of the path, and its limits bind. Its work is not. */
export function mayName(sight: Sight, role: string): boolean {
  return sight.some((top) => isWithin(role, top) || isWithin(top, role));
}

export function sightOver(roles: readonly string[]): Sight {
  const distinct = [...new Set(roles)].sort();
  return distinct.filter((role) => !distinct.some((top) => top !== role && isWithin(role, top)));
}
