/** The pieces of records in their stored units. */
import { z } from "zod";
import { UNLIMITED } from "@/lib/model/amounts";
import { portsField } from "@/lib/model/fields";
import { formatNumber } from "@/lib/model/format";
import { LIMITS } from "@/lib/model/limits";
import { mergePorts } from "@/lib/model/ports";
import { resourceNameProblem, scaleOf } from "@/lib/model/resources";

/** A field added to a record does not compile until it has its place in the file. */
export type Shape<Stored> = Record<keyof Stored, z.ZodType>;

export function pastLimit(most: number, what: string): string {
  return `This is past the limit of ${formatNumber(most)} ${what}`;
}

export function listOf<Item extends z.ZodType>(
  item: Item,
  most: number,
  what: string,
): z.ZodArray<Item> {
  return z.array(item).max(most, pastLimit(most, what));
}

export function byResource<Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> {
  return z.record(z.string(), value).superRefine((map, context) => {
    const entries = Object.entries(map);
    const most = LIMITS.resourceNames;
    if (entries.length > most) return context.addIssue(pastLimit(most, "resources"));
    for (const [name, amount] of entries) {
      const isPartial = name === "gpu" && typeof amount === "number" && amount % scaleOf(name) > 0;
      const message = isPartial ? "GPUs are whole" : resourceNameProblem(name);
      if (message) context.addIssue({ code: "custom", path: [name], message });
    }
  });
}

const LATEST_DATE = 8.64e15;

export const whole = z.int().min(0);
export const time = whole.max(LATEST_DATE);
/** Far enough below the largest exact integer that counting on from it stays exact. */
export const counter = whole.max(2 ** 48);
const amount = whole.max(LIMITS.amount, pastLimit(LIMITS.amount, "units in one amount"));
export const amounts = byResource(amount);
export const limits = byResource(z.union([amount, z.literal(UNLIMITED)]));
/** A platform may report them in more ranges than a command can give. */
export const ports = z.array(portsField.in.element).transform((ranges) => mergePorts(ranges));
