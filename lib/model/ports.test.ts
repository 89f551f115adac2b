import fc from "fast-check";
import { expect, test } from "vitest";
import {
  containsPorts,
  describePorts,
  formatPorts,
  intersectPorts,
  mergePorts,
  parsePorts,
  type Ports,
  portsOverlap,
  subtractPorts,
} from "./ports";

const each = (ports: Ports) =>
  ports.flatMap(({ begin, end }) => Array.from({ length: end - begin + 1 }, (_, at) => begin + at));
const rangesOf = (ports: number[]) => mergePorts(ports.map((port) => ({ begin: port, end: port })));
const somePorts = fc.subarray(Array.from({ length: 12 }, (_, at) => at + 1));

test("ranges behave as the sets of ports that they stand for", () => {
  fc.assert(
    fc.property(somePorts, somePorts, (left, right) => {
      const [one, two] = [rangesOf(left), rangesOf(right)];
      const shared = left.filter((port) => right.includes(port));
      expect(each(mergePorts(one, two))).toEqual(
        [...new Set([...left, ...right])].sort((a, b) => a - b),
      );
      expect(subtractPorts(one, two)).toEqual(
        rangesOf(left.filter((port) => !shared.includes(port))),
      );
      expect(intersectPorts(one, two)).toEqual(rangesOf(shared));
      expect(portsOverlap(one, two)).toBe(shared.length > 0);
      expect(containsPorts(one, two)).toBe(shared.length === right.length);
      expect(parsePorts(formatPorts(one))).toEqual({ ok: true, value: one });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["8112-8114, 80", "ports 80, 8112-8114"],
  ["[31000 – 32000]", "ports 31000-32000"],
  ["1-5; 3-4 6", "ports 1-6"],
  ["443,443", "port 443"],
])("%j reads as %s", (text, described) => {
  const parsed = parsePorts(text);
  expect(parsed.ok && describePorts(parsed.value)).toBe(described);
});

test.each([
  ["http", '"http" is not a port or a range such as 8112-8114'],
  ["90-80", "The range 90-80 ends before it begins"],
  ["0", "0 is outside the ports 1-65535"],
  ["1-65536", "1-65536 is outside the ports 1-65535"],
])("%j is refused", (text, problem) => {
  expect(parsePorts(text)).toEqual({ ok: false, problem });
});
