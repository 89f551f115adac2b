/** Kubernetes's quantities, held exactly in billionths, and its names for resources. */
import { z } from "zod";
import { type Amounts, amountsFrom } from "@/lib/model/amounts";
import { LIMITS } from "@/lib/model/limits";
import { Refusal } from "@/lib/model/refusal";
import { compareResources, isBytes, resourceNameProblem, scaleOf } from "@/lib/model/resources";
import { quoted } from "../report";

/** By Kubernetes's name of each resource. */
export type Quantities = ReadonlyMap<string, bigint>;

export const NOTHING: Quantities = new Map();

export const ONE = 10n ** 9n;
const MILLI = ONE / 1_000n;
const MIB = 2n ** 20n;
const SATURATED = (2n ** 63n - 1n) * ONE;

const FORM = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,3})|([KMGTPE])i|([numkMGTPE]))?$/;
const LONGEST = 64;

function ceilingOf(amount: bigint, step: bigint): bigint {
  return (amount + step - 1n) / step;
}

/** Undefined if it is not one. */
export function parseQuantity(text: string): bigint | undefined {
  const [, sign, whole = "", decimals = "", exponent, binary, decimal] =
    (text.length <= LONGEST && FORM.exec(text)) || [];
  if (whole + decimals === "") return undefined;
  const suffix = decimal ? 3 * ("num kMGTPE".indexOf(decimal) - 3) : Number(exponent ?? 0);
  const power = 9 + suffix - decimals.length;
  const digits =
    BigInt(whole + decimals) * 1024n ** BigInt(binary ? "KMGTPE".indexOf(binary) + 1 : 0);
  const size = power < 0 ? ceilingOf(digits, 10n ** BigInt(-power)) : digits * 10n ** BigInt(power);
  return (sign === "-" ? -1n : 1n) * (binary && size > SATURATED ? SATURATED : size);
}

/** A cluster has few distinct ones, each of them many times. */
const known = new Map<string, bigint | undefined>();
const MOST_KNOWN = 10_000;

function remembered(text: string): bigint | undefined {
  if (known.size > MOST_KNOWN) known.clear();
  if (!known.has(text)) known.set(text, parseQuantity(text));
  return known.get(text);
}

/** As they are written, each of them sound. YAML gives plain ones as numbers. */
export const writtenField = z
  .record(z.string(), z.union([z.string(), z.number()], "This is not a quantity"))
  .nullish()
  .transform((given, context) => {
    const written: Record<string, string> = {};
    for (const name in given) {
      const text = (written[name] = String(given[name]));
      const amount = remembered(text);
      if (amount !== undefined && amount >= 0n) continue;
      const message = `${quoted(text)} is ${amount === undefined ? "not a quantity, such as 500m or 2Gi" : "negative"}`;
      context.addIssue({ code: "custom", path: [name], message });
    }
    return written;
  });

/** Rounded up to `step`, which by default is the thousandth to which Kubernetes stores them. */
export function quantitiesOf(
  written: Readonly<Record<string, string>>,
  step: bigint = MILLI,
): Quantities {
  let quantities: Map<string, bigint> | undefined;
  for (const name in written) {
    const amount = remembered(written[name] as string) ?? 0n;
    (quantities ??= new Map()).set(name, ceilingOf(amount, step) * step);
  }
  return quantities ?? NOTHING;
}

export const quantitiesField = writtenField.transform((written) => quantitiesOf(written));

/** Joins two by `join`, where what one lacks counts as 0. */
function combine(
  one: Quantities,
  two: Quantities,
  join: (left: bigint, right: bigint) => bigint,
): Quantities {
  if (one.size === 0 || two.size === 0) return two.size === 0 ? one : two;
  const joined = new Map(one);
  two.forEach((amount, name) => joined.set(name, join(one.get(name) ?? 0n, amount)));
  return joined;
}

export const plus = (one: Quantities, two: Quantities): Quantities =>
  combine(one, two, (left, right) => left + right);
export const larger = (one: Quantities, two: Quantities): Quantities =>
  combine(one, two, (left, right) => (left > right ? left : right));
/** Where both have a resource, the second's counts. */
export const overlaid = (one: Quantities, two: Quantities): Quantities =>
  combine(one, two, (_left, right) => right);

/** Most often all are kept, and then nothing is copied. */
export function only(
  quantities: Quantities,
  isKept: (name: string, amount: bigint) => unknown,
): Quantities {
  let kept: Map<string, bigint> | undefined;
  quantities.forEach((amount, name) => {
    if (!isKept(name, amount)) (kept ??= new Map(quantities)).delete(name);
  });
  return kept ?? quantities;
}

const OUR_NAMES = new Map([
  ["ephemeral-storage", "disk"],
  ["nvidia.com/gpu", "gpu"],
]);
const THEIR_NAMES = new Map([...OUR_NAMES].map(([theirs, ours]) => [ours, theirs]));

/** Our names start with a letter, and theirs have no colon. */
const BEFORE_DIGIT = "resource:";

export function ourName(name: string): string {
  return OUR_NAMES.get(name) ?? name.replace(/^(?=\d)/, BEFORE_DIGIT);
}

export function theirName(resource: string): string {
  return THEIR_NAMES.get(resource) ?? resource.replace(BEFORE_DIGIT, "");
}

function unitOf(resource: string): bigint {
  return isBytes(resource) ? ONE * MIB : ONE;
}

/** The one rounding to our units: to the nearest, but never from something to nothing or to infinity. */
export function toStored(resource: string, amount: bigint): number {
  const unit = unitOf(resource);
  const stored = (2n * amount * BigInt(scaleOf(resource)) + unit) / (2n * unit);
  return Math.min(Number(stored), Number.MAX_VALUE) || (amount > 0n ? 1 : 0);
}

/** A limit past our largest amount, such as 8Ei, is as good as none. */
export function limitAmountsOf(limits: Quantities): Amounts {
  return amountsOf(
    only(limits, (name, amount) => toStored(ourName(name), amount) <= LIMITS.amount),
  );
}

export function amountsOf(quantities: Quantities): Amounts {
  return amountsFrom([...quantities.keys()].map(ourName).sort(compareResources), (resource) => {
    const stored = toStored(
      resource,
      quantities.get(theirName(resource)) ?? quantities.get(resource) ?? 0n,
    );
    const problem =
      resourceNameProblem(resource) ??
      (stored > LIMITS.amount
        ? `This is past the limit of ${LIMITS.amount / scaleOf(resource)} for one amount`
        : undefined) ??
      (resource === "gpu" && stored % scaleOf(resource) > 0 ? "GPUs are whole" : undefined);
    if (problem) throw new Refusal("invalid", `${problem}.`, { field: theirName(resource) });
    return stored;
  });
}

/** One of our amounts as a quantity, rounded up to the millicore or the byte. */
export function writeQuantity(resource: string, stored: number): string {
  const [amount, scale] = [BigInt(stored), BigInt(scaleOf(resource))];
  if (amount % scale === 0n) {
    const whole = amount / scale;
    if (!isBytes(resource) || whole === 0n) return String(whole);
    return whole % 1024n === 0n ? `${whole / 1024n}Gi` : `${whole}Mi`;
  }
  return isBytes(resource)
    ? String(ceilingOf(amount * MIB, scale))
    : `${ceilingOf(amount * 1_000n, scale)}m`;
}
