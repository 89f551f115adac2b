/** Marathon's constraints to placement rules. */
import { z } from "zod";
import { isPlainWord } from "@/lib/model/constraint";
import { LIMITS } from "@/lib/model/limits";
import type { Separation } from "@/lib/model/records";
import type { Spread } from "@/lib/model/spread";
import { ANY_REST, valuesOf } from "./patterns";

const OPERATORS = ["UNIQUE", "CLUSTER", "GROUP_BY", "LIKE", "UNLIKE", "MAX_PER", "IS"] as const;
const NEEDS_VALUE: readonly string[] = ["LIKE", "UNLIKE", "MAX_PER", "IS"];

/** An app's are lists, and a pod's are objects. */
export const constraintSchema = z.preprocess(
  (written, context) => {
    if (typeof written === "string")
      context.addIssue('Each constraint is a list of its own, as in [["hostname", "UNIQUE"]]');
    return Array.isArray(written)
      ? { fieldName: written[0], operator: written[1], value: written[2] }
      : written;
  },
  z
    .object({
      fieldName: z.string().min(1),
      operator: z
        .string()
        .toUpperCase()
        .pipe(z.enum(OPERATORS, `An operator is one of ${OPERATORS.join(", ")}`)),
      value: z.union([z.string(), z.number().transform(String)]).nullish(),
    })
    .refine(
      ({ operator, value }) => value || !NEEDS_VALUE.includes(operator),
      "This operator needs a value",
    )
    .refine(
      ({ operator, value }) => operator !== "MAX_PER" || /^[1-9]\d{0,8}$/.test(value ?? ""),
      "MAX_PER takes a whole number from 1",
    ),
);

type Constraint = z.output<typeof constraintSchema>;

export interface Rules {
  constraint?: string;
  apart?: Separation;
  spread?: Spread[];
}

const HOSTNAME = "NodeName";

/** Undefined where it cannot be said. */
function matching(
  property: string,
  values: readonly string[] | undefined,
  negated: boolean,
): string | undefined {
  if (!values) return undefined;
  const exact = values.filter((value) => !value.endsWith(ANY_REST));
  const prefixes = values
    .filter((value) => value.endsWith(ANY_REST))
    .map((value) => value.slice(0, -1));
  if (prefixes.includes("")) return `${negated ? "!" : ""}exists(${property})`;
  if (![...exact, ...prefixes].every(isPlainWord)) return undefined;
  // UNLIKE accepts an agent without the attribute, which a test of a prefix never does.
  if (negated && prefixes.length > 0 && property !== HOSTNAME) return undefined;
  const tests = [
    ...(exact.length > 0 ? [`${property} ${negated ? "notin" : "in"} (${exact.join(", ")})`] : []),
    ...prefixes.map((prefix) => `${property} ${negated ? "!^" : "^"} ${prefix}`),
  ];
  return negated || tests.length === 1 ? tests.join(" && ") : `(${tests.join(" || ")})`;
}

function testOf({ operator, value }: Constraint, property: string): string | undefined {
  if (operator === "LIKE" || operator === "UNLIKE") {
    return matching(property, valuesOf(value ?? "", property === HOSTNAME), operator === "UNLIKE");
  }
  if (!value || !isPlainWord(value)) return undefined;
  return `${property} == ${value}`;
}

/** `onOmitted` hears of each that cannot be kept. */
export function rulesOf(
  constraints: readonly Constraint[],
  onOmitted: (text: string) => void,
): Rules {
  const tests = new Set<string>();
  const rules: Rules = {};
  for (const constraint of constraints) {
    const { fieldName, operator, value } = constraint;
    const property = /^@?hostname$/.test(fieldName) ? HOSTNAME : fieldName;
    const most = operator === "UNIQUE" ? 1 : operator === "MAX_PER" ? Number(value) : undefined;
    const spreads = most !== undefined || operator === "GROUP_BY";
    const test = spreads ? `exists(${property})` : testOf(constraint, property);
    const fits = [...tests, test].join(" && ").length <= LIMITS.textLength;
    if (test === undefined || !fits || !isPlainWord(property)) {
      onOmitted([fieldName, operator, value].filter(Boolean).join(" "));
      continue;
    }
    if (!spreads || property !== HOSTNAME) tests.add(test);
    if (most === 1 && property === HOSTNAME) rules.apart = "nodes";
    else if (spreads) (rules.spread ??= []).push(most ? { by: property, most } : { by: property });
  }
  return tests.size > 0 ? { ...rules, constraint: [...tests].join(" && ") } : rules;
}
