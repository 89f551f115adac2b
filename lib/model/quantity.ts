import { LIMITS } from "./limits";
import type { Parsed } from "./refusal";
import { isBytes, resourceNoun, scaleOf } from "./resources";

/** A unit's size as a fraction of the resource's own unit (a core, a MiB, one). */
type Fraction = readonly [numerator: bigint, denominator: bigint];

const ONE: Fraction = [1n, 1n];

function unitTable(...groups: readonly (readonly [string, Fraction])[]): Map<string, Fraction> {
  return new Map(groups.flatMap(([names, size]) => names.split(" ").map((name) => [name, size])));
}

const CPU_UNITS = unitTable(
  ["core cores cpu cpus vcpu vcpus vcore vcores", ONE],
  ["m milli millicore millicores mcpu", [1n, 1_000n]],
);

// MB and GB are binary, as they are in Mesos, in Service Fabric and on a memory module.
const BYTE_UNITS = unitTable(
  ["b byte bytes", [1n, 1024n ** 2n]],
  ["ki kib kb", [1n, 1024n]],
  ["mi mib mb", ONE],
  ["gi gib gb", [1024n, 1n]],
  ["ti tib tb", [1024n ** 2n, 1n]],
  ["pi pib pb", [1024n ** 3n, 1n]],
);

const GPU_UNITS = unitTable(["gpu gpus", ONE]);

const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?\s*([a-z]*)$/i;
const LONGEST_QUANTITY = 64;

function unitSize(resource: string, unit: string): Fraction | undefined {
  if (unit === "") return ONE;
  // To Kubernetes a capital M is a million, so it is not taken for a thousandth.
  if (resource === "cpu") return unit === "M" ? undefined : CPU_UNITS.get(unit.toLowerCase());
  if (resource === "gpu") return GPU_UNITS.get(unit.toLowerCase());
  return isBytes(resource) ? BYTE_UNITS.get(unit.toLowerCase()) : undefined;
}

export function isUnitOf(resource: string, unit: string): boolean {
  return unitSize(resource, unit) !== undefined;
}

function unitProblem(resource: string, text: string, unit: string): string {
  if (isBytes(resource) && /^[kmgtp]$/i.test(unit)) {
    const meant = `${unit.toUpperCase()}iB`;
    return `"${text}" is ambiguous, as tools count "${unit}" in 1000s or in 1024s; write ${meant}`;
  }
  const hint =
    resource === "cpu"
      ? "use cores or m, as in 2 or 500m"
      : isBytes(resource)
        ? "use MiB, GiB or TiB"
        : "give a plain number";
  return `"${unit}" is not a unit of ${resourceNoun(resource)}; ${hint}`;
}

/**
 * Reads `0.5`, `"500m"` or `"4GiB"` into stored units. The arithmetic is decimal and exact, and
 * rounds once, halves going up.
 */
export function parseQuantity(resource: string, input: string | number): Parsed<number> {
  const refuse = (problem: string): Parsed<number> => ({ ok: false, problem });
  const text = String(input).trim();
  if (text.length > LONGEST_QUANTITY) return refuse(`"${text.slice(0, 20)}…" is not an amount`);

  const [, sign, whole = "", decimals = "", exponent = "0", unit = ""] = QUANTITY.exec(text) ?? [];
  if (whole + decimals === "") return refuse(`"${text}" is not an amount`);
  const size = unitSize(resource, unit);
  if (!size) return refuse(unitProblem(resource, text, unit));

  const digits = BigInt(whole + decimals);
  if (digits === 0n) return { ok: true, value: 0 };
  if (sign === "-") return refuse(`${text} is negative`);

  const power = Number(exponent) - decimals.length;
  const scale = BigInt(scaleOf(resource));
  const numerator = digits * size[0] * scale * 10n ** BigInt(Math.max(power, 0));
  const denominator = size[1] * 10n ** BigInt(Math.max(-power, 0));
  if (resource === "gpu" && numerator % (denominator * scale) !== 0n) {
    return refuse(`${text} is not a whole number of GPUs`);
  }

  const stored = (2n * numerator + denominator) / (2n * denominator);
  if (stored === 0n) return refuse(`${text} is too small to count, yet not zero`);
  if (stored > BigInt(LIMITS.amount)) {
    const most = (LIMITS.amount / scaleOf(resource)).toLocaleString("en-US");
    return refuse(`${text} is past the limit of ${most} for one amount`);
  }
  return { ok: true, value: Number(stored) };
}
