/** Mesos's names for the standard resources. Any other has the same name there. */
const THEIRS = new Map([
  ["cpu", "cpus"],
  ["memory", "mem"],
  ["gpu", "gpus"],
]);
const OURS = new Map([...THEIRS].map(([ours, theirs]) => [theirs, ours]));

export function mesosName(resource: string): string {
  return THEIRS.get(resource) ?? resource;
}

/** Undefined for a name such as `cpu`, which in Mesos would be a custom resource. */
export function fromMesosName(name: string): string | undefined {
  return OURS.get(name) ?? (THEIRS.has(name) ? undefined : name);
}

/** Mesos keeps three decimals, and its sums carry noise beyond them. */
export function toMesosPrecision(value: number): number {
  return Math.round(value * 1000) / 1000;
}
