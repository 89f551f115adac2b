import { LIMITS } from "./limits";

export const DEFAULT_ROLE = "*";

/** DC/OS reserves the whole of each public agent for it. */
export const PUBLIC_ROLE = "slave_public";

/** The parent of the top-level roles: the cluster itself. Users cannot name it. */
export const ROOT_ROLE = "";

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function lastSegment(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** 0 for the root, 1 for a top-level role. */
export function depthOf(path: string): number {
  let depth = path === ROOT_ROLE ? 0 : 1;
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) depth++;
  return depth;
}

/** The root, then each ancestor, then the role, so that a position is a depth. */
export function lineageOf(path: string): string[] {
  return path === ROOT_ROLE ? [ROOT_ROLE] : [...lineageOf(parentOf(path)), path];
}

/** Whether `path` is `ancestor` or below it, by whole segments. */
export function isWithin(path: string, ancestor: string): boolean {
  return (
    ancestor === ROOT_ROLE ||
    (path.startsWith(ancestor) &&
      (path.length === ancestor.length || path[ancestor.length] === "/"))
  );
}

/** Mesos's rules for a role name, with our limits of length and depth. */
export function rolePathProblem(path: string): string | undefined {
  if (path === DEFAULT_ROLE) return undefined;
  if (path === "") return "A role needs a name";
  if (path.length > LIMITS.nameLength) {
    return `A role is past the limit of ${LIMITS.nameLength} characters`;
  }
  if (/[\s\p{Cc}\p{Cs}]/u.test(path)) {
    return `The role ${JSON.stringify(path)} holds a space or a control character`;
  }
  const segments = path.split("/");
  if (segments.length > LIMITS.roleDepth) {
    return `The role "${path}" is past the limit of ${LIMITS.roleDepth} levels`;
  }
  for (const segment of segments) {
    if (segment === "") return `The role "${path}" has a leading, trailing or doubled slash`;
    if ([".", "..", "*"].includes(segment)) return `"${segment}" cannot be part of a role`;
    if (segment.startsWith("-")) return `No part of the role "${path}" may start with "-"`;
  }
  return undefined;
}
