/** Protobuf as Mesos reads it from JSON: unknown keys are ignored, null is unset, and a double may be quoted. */
import { z } from "zod";
import { toMesosPrecision } from "@/lib/model/mesos-names";

function withoutNulls(input: unknown): unknown {
  if (typeof input !== "object" || input === null || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

export function message<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess(withoutNulls, z.object(shape));
}

const NOT_A_NUMBER = "This must be a finite number";

export const double = z.preprocess(
  (input) =>
    typeof input === "string" && /^-?[\d.]+(e[+-]?\d+)?$/i.test(input) ? Number(input) : input,
  z.number({ error: (issue) => (issue.input === undefined ? undefined : NOT_A_NUMBER) }),
);

export const scalar = message({ value: double })
  .refine(({ value }) => value >= 0, "An amount cannot be negative")
  .refine(({ value }) => value <= 0 || value >= 0.0005, "An amount cannot round to zero")
  .transform(({ value }) => toMesosPrecision(value));

export const id = message({ value: z.string() }).transform(({ value }) => value);
