import { compareText } from "./order";

export const STANDARD_RESOURCES: readonly string[] = ["cpu", "memory", "gpu", "disk"];

/** What a runtime can cap, what percentages apply to, and what a shared process is charged for. */
export const GOVERNED_RESOURCES: readonly string[] = ["cpu", "memory"];

const LABELS = new Map([
  ["cpu", "CPU"],
  ["memory", "Memory"],
  ["gpu", "GPU"],
  ["disk", "Disk"],
]);

const MISSPELLINGS = new Map([
  ["cpus", "cpu"],
  ["mem", "memory"],
  ["gpus", "gpu"],
]);

/** The resource as a heading. */
export function resourceLabel(resource: string): string {
  return LABELS.get(resource) ?? (resource === "pods" ? "Pods" : resource);
}

/** The resource within a sentence. */
export function resourceNoun(resource: string): string {
  return isBytes(resource) ? resource : (LABELS.get(resource) ?? resource);
}

export function isBytes(resource: string): boolean {
  return resource === "memory" || resource === "disk" || resource.startsWith("hugepages-");
}

/** Stored units in one core, one MiB or one of anything else. */
export function scaleOf(resource: string): number {
  return resource === "cpu" ? 1_000_000 : 1_000;
}

function rank(resource: string): number {
  const at = STANDARD_RESOURCES.indexOf(resource);
  return at < 0 ? STANDARD_RESOURCES.length : at;
}

/** The four standard resources first, then the custom ones by name. */
export function compareResources(left: string, right: string): number {
  return rank(left) - rank(right) || compareText(left, right);
}

export function resourceNameProblem(name: string): string | undefined {
  if (LABELS.has(name)) return undefined;
  if (!/^[A-Za-z][\w./:-]{0,99}$/.test(name)) {
    return "A resource name starts with a letter and has up to 100 letters, digits and . _ / : -";
  }
  // Taken as a custom resource, a near miss would leave work waiting for something no node has.
  const lower = name.toLowerCase();
  const meant = LABELS.has(lower) ? lower : MISSPELLINGS.get(lower);
  if (meant) return `Write "${meant}", not "${name}"`;
  if (lower === "ports") return `Ports are ranges, and go in the "ports" field`;
  // Amounts are plain objects, where these names would read as inherited members.
  if (name in Object.prototype) return `"${name}" cannot be the name of a resource`;
  return undefined;
}
