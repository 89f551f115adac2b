/** Gives each role the one colour that it has on every page. */
import { namedRoles } from "@/lib/engine/read";
import type { ClusterState } from "@/lib/engine/state";
import { compareText } from "@/lib/model/order";
import { DEFAULT_ROLE, depthOf, parentOf } from "@/lib/model/role-path";
import { behind } from "../seen";

const HUES = 8;
const SHADES = 4;

/** A role with its colour. A family shares a hue, and its second level tells the shade. */
export interface RoleRef {
  readonly path: string;
  /** From 1; 0 is the grey of `*`. */
  readonly hue: number;
  /** 0 for a top-level role. */
  readonly shade: number;
}

export type Palette = (path: string) => RoleRef;

/** By name where that hue is still free, so that a new role seldom changes another's colour. */
function huesOf(families: readonly string[]): Map<string, number> {
  const taken = new Set<number>();
  return new Map(
    families.map((family) => {
      if (taken.size === HUES) taken.clear();
      let hue = [...family].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % HUES, 0);
      while (taken.has(hue)) hue = (hue + 1) % HUES;
      taken.add(hue);
      return [family, hue + 1];
    }),
  );
}

export function paletteOf(state: ClusterState): Palette {
  // A role has the same colour for its lead as for the operator.
  const paths = namedRoles(behind(state).whole).map(({ path }) => path);
  const atDepth = (depth: number): string[] =>
    paths.filter((path) => depthOf(path) === depth && path !== DEFAULT_ROLE).sort(compareText);
  const hues = huesOf(atDepth(1));
  const shades = new Map<string, number>();
  const children = new Map<string, number>();
  for (const path of atDepth(2)) {
    const older = children.get(parentOf(path)) ?? 0;
    children.set(parentOf(path), older + 1);
    shades.set(path, 1 + (older % SHADES));
  }
  return (path) => {
    const [family = "", child] = path.split("/");
    return { path, hue: hues.get(family) ?? 0, shade: shades.get(`${family}/${child}`) ?? 0 };
  };
}
