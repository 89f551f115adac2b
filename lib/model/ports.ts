import type { Parsed } from "./refusal";

/** Both ends are included. */
export interface PortRange {
  readonly begin: number;
  readonly end: number;
}

/** Sorted, with no two ranges touching. */
export type Ports = readonly PortRange[];

export const NO_PORTS: Ports = Object.freeze([]);
export const DEFAULT_NODE_PORTS: Ports = [{ begin: 1025, end: 32_000 }];
export const HIGHEST_PORT = 65_535;

export function mergePorts(...lists: readonly (readonly PortRange[])[]): Ports {
  const merged: PortRange[] = [];
  for (const { begin, end } of lists.flat().sort((left, right) => left.begin - right.begin)) {
    const last = merged.at(-1);
    if (last && begin <= last.end + 1) {
      merged[merged.length - 1] = { begin: last.begin, end: Math.max(last.end, end) };
    } else {
      merged.push({ begin, end });
    }
  }
  return merged;
}

export function subtractPorts(ports: Ports, taken: Ports): Ports {
  const left: PortRange[] = [];
  for (const range of ports) {
    let begin = range.begin;
    for (const gap of taken) {
      if (gap.begin > range.end) break;
      if (gap.end < begin) continue;
      if (gap.begin > begin) left.push({ begin, end: gap.begin - 1 });
      begin = gap.end + 1;
    }
    if (begin <= range.end) left.push({ begin, end: range.end });
  }
  return left;
}

export function intersectPorts(left: Ports, right: Ports): Ports {
  return subtractPorts(left, subtractPorts(left, right));
}

export function portsOverlap(left: Ports, right: Ports): boolean {
  return left.some((one) => right.some((two) => one.begin <= two.end && two.begin <= one.end));
}

export function containsPorts(ports: Ports, wanted: Ports): boolean {
  return wanted.every((one) => ports.some((two) => two.begin <= one.begin && one.end <= two.end));
}

/** "80, 8112-8114", which `parsePorts` reads back. */
export function formatPorts(ports: Ports): string {
  return ports.map(({ begin, end }) => (begin === end ? begin : `${begin}-${end}`)).join(", ");
}

/** "port 80", "ports 8112-8114". */
export function describePorts(ports: Ports): string {
  const single = ports.length === 1 && ports[0]?.begin === ports[0]?.end;
  return `${single ? "port" : "ports"} ${formatPorts(ports)}`;
}

/** Reads "80, 8112-8114". Brackets, semicolons, spaces and typographic dashes are fine. */
export function parsePorts(text: string): Parsed<Ports> {
  const parts = text
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^\[(.*)\]$/, "$1")
    .replace(/ ?[-–—] ?/g, "-")
    .split(/[,; ]/)
    .filter(Boolean);
  const ranges: PortRange[] = [];
  for (const part of parts) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    if (first === undefined) {
      return { ok: false, problem: `"${part}" is not a port or a range such as 8112-8114` };
    }
    const [begin, end] = [Number(first), Number(last)];
    if (begin > end) return { ok: false, problem: `The range ${part} ends before it begins` };
    if (begin < 1 || end > HIGHEST_PORT) {
      return { ok: false, problem: `${part} is outside the ports 1-${HIGHEST_PORT}` };
    }
    ranges.push({ begin, end });
  }
  return { ok: true, value: mergePorts(ranges) };
}
