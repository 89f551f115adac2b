/** The pieces that command schemas are built from. Each takes the public form and gives the stored one. */
import { z } from "zod";
import { type Amounts, type Limits, UNLIMITED } from "./amounts";
import { parseConstraint } from "./constraint";
import { formatNumber } from "./format";
import { LIMITS } from "./limits";
import { HIGHEST_PORT, mergePorts } from "./ports";
import { parseQuantity } from "./quantity";
import { compareResources, resourceNameProblem } from "./resources";
import { rolePathProblem } from "./role-path";
import { TAINT_EFFECTS } from "./taints";

function checkedText(problemWith: (text: string) => string | undefined): z.ZodString {
  return z.string().superRefine((text, context) => {
    const message = problemWith(text);
    if (message) context.addIssue({ code: "custom", message });
  });
}

function nameProblem(name: string): string | undefined {
  if (name.trim() === "") return "A name cannot be empty";
  if (name.length > LIMITS.nameLength) {
    return `A name is past the limit of ${LIMITS.nameLength} characters`;
  }
  if (name !== name.trim()) return "A name cannot start or end with a space";
  if (/[\p{Cc}\p{Cs}]/u.test(name)) return "A name cannot hold a control character";
  // Browsers resolve these away in an address, so the record could have no page.
  if (name === "." || name === "..") return `"${name}" cannot be a name`;
  return undefined;
}

function textProblem(text: string): string | undefined {
  if (text.length > LIMITS.textLength) {
    return `The text is past the limit of ${LIMITS.textLength} characters`;
  }
  // PostgreSQL can store neither.
  return /[\0\p{Cs}]/u.test(text) ? "The text holds a NUL or half a surrogate pair" : undefined;
}

export const nameField = checkedText(nameProblem);
export const textField = checkedText(textProblem);
export const resourceNameField = checkedText(resourceNameProblem);

export const roleField = checkedText(rolePathProblem).meta({
  description: "A path such as `eng/ci`, or `*`.",
});

/** `noun` is what is counted, in the plural. */
export function countField(most: number, noun: string): z.ZodInt {
  const notACount = `The ${noun} are a whole number from 1`;
  return z
    .int(notACount)
    .min(1, notACount)
    .max(most, `Past the limit of ${formatNumber(most)} ${noun}`);
}

export const clusterIdField = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,62}$/,
    "A cluster id has up to 63 letters, digits, dots, dashes and underscores, and starts with a letter or digit",
  );

/**
 * Refuses a map of too many entries before reading any, and never drops one in silence. Any
 * transform belongs inside: around this, it would make the API's description call the field optional.
 */
function boundedMap<Output, Input>(
  map: z.ZodType<Output, Input>,
  most: number,
  noun: string,
): z.ZodType<Output, Input> {
  return z.preprocess((input: Input, context) => {
    const keys = typeof input === "object" && input !== null ? Object.keys(input) : [];
    if (keys.length > most) context.addIssue(`Past the limit of ${most} ${noun}`);
    if (keys.includes("__proto__")) context.addIssue(`"__proto__" cannot be a key`);
    return input;
  }, map);
}

type Quantities = Record<string, string | number>;

function quantitiesField<Output>(
  read: (input: Quantities, context: z.RefinementCtx) => Output,
): z.ZodType<Output, Quantities> {
  const quantity = z.union(
    [z.number(), z.string()],
    'An amount is a number, or text such as "500m" or "4GiB"',
  );
  return boundedMap(
    z.record(z.string(), quantity).transform(read),
    LIMITS.resourceNames,
    "resources",
  );
}

function readAmounts(input: Quantities, context: z.RefinementCtx): Amounts {
  const amounts: Record<string, number> = {};
  for (const resource of Object.keys(input).sort(compareResources)) {
    const nameIsBad = resourceNameProblem(resource);
    const amount = parseQuantity(resource, input[resource] ?? "");
    if (nameIsBad) context.addIssue({ code: "custom", path: [resource], message: nameIsBad });
    else if (amount.ok) amounts[resource] = amount.value;
    else context.addIssue({ code: "custom", path: [resource], message: amount.problem });
  }
  return amounts;
}

function readLimits(input: Quantities, context: z.RefinementCtx): Limits {
  const unlimited = Object.keys(input).filter(
    (resource) => String(input[resource]).trim().toLowerCase() === UNLIMITED,
  );
  const each = <Value>(value: Value): Record<string, Value> =>
    Object.fromEntries(unlimited.map((resource) => [resource, value]));
  return {
    ...readAmounts({ ...input, ...each(0) }, context),
    ...each<typeof UNLIMITED>(UNLIMITED),
  };
}

export const amountsField = quantitiesField(readAmounts).meta({
  description: 'Amounts by resource, in cores and MiB, or as text with a unit: "500m", "4GiB".',
});

export const limitsField = quantitiesField(readLimits).meta({
  description: 'Amounts by resource, where a value may also be "unlimited".',
});

const portField = z.int().min(1).max(HIGHEST_PORT);

export const portsField = z
  .array(
    z
      .strictObject({ begin: portField, end: portField })
      .refine(({ begin, end }) => begin <= end, "A range of ports cannot end before it begins"),
  )
  .max(LIMITS.portRanges, `Past the limit of ${LIMITS.portRanges} port ranges`)
  .transform((ranges) => mergePorts(ranges));

export const labelsField = boundedMap(
  z.record(z.string(), textField),
  LIMITS.labels,
  "labels",
).superRefine((labels, context) => {
  for (const key of Object.keys(labels)) {
    const message = nameProblem(key);
    if (message) context.addIssue({ code: "custom", path: [key], message });
  }
});

function constraintProblem(text: string): string | undefined {
  const parsed = text.length > LIMITS.textLength ? undefined : parseConstraint(text);
  return parsed?.ok === false ? parsed.problem : textProblem(text);
}

export const constraintField = checkedText(constraintProblem).meta({
  description: "An expression over a node's labels, such as `zone == a && ssd == true`.",
});

const taintWord = z
  .string()
  .max(LIMITS.nameLength, `Past the limit of ${LIMITS.nameLength} characters`)
  .regex(/^[\w./-]*$/, "A taint's key and value hold only letters, digits and . _ / -");
const taintKey = taintWord.min(1, "A key cannot be empty");

export const taintsField = z
  .array(
    z.strictObject({
      key: taintKey,
      value: taintWord.optional(),
      effect: z.enum(TAINT_EFFECTS).default("NoSchedule"),
    }),
  )
  .max(LIMITS.taints, `Past the limit of ${LIMITS.taints} taints`);

export const tolerationsField = z
  .array(
    z
      .strictObject({
        key: taintKey.optional(),
        operator: z.enum(["Equal", "Exists"]).default("Equal"),
        value: taintWord.optional(),
        effect: z.enum(TAINT_EFFECTS).optional(),
      })
      .refine(
        ({ key, operator, value }) => (operator === "Exists" ? !value : key !== undefined),
        "Equal needs a key, and Exists takes no value",
      ),
  )
  .max(LIMITS.taints, `Past the limit of ${LIMITS.taints} tolerations`);

export const spreadField = z
  .array(z.strictObject({ by: nameField, most: z.int().min(1).optional() }))
  .max(LIMITS.spreads, `Past the limit of ${LIMITS.spreads} rules`)
  .describe("Spreads a partition's replicas over each property's values: evenly, or `most` each.");

export const gracePeriodField = z
  .number()
  .min(0)
  .max(1e9)
  .describe("For a drain, the seconds that its tasks are given to stop. It is only recorded.");

export const timeField = z.iso
  .datetime({ offset: true, error: "A time is written as 2031-05-30T17:00:00Z, with its zone" })
  .transform((text) => Date.parse(text));

/** Weights and percentages are held to six decimals, so that they can be compared exactly. */
export const RATIO_SCALE = 1_000_000;

export function toRatio(value: number): number {
  return Math.round(value * RATIO_SCALE) / RATIO_SCALE;
}

export const weightField = z
  .number("A weight is a number above 0")
  .min(1 / RATIO_SCALE, "A weight is a number above 0, at least 0.000001")
  .max(RATIO_SCALE, "A weight is past the limit of 1,000,000")
  .transform(toRatio);
