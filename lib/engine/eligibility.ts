/** Which nodes a workload may use at all: its constraint, and their taints. */
import {
  type Comparison,
  type Expression,
  integerIn,
  parseConstraint,
} from "@/lib/model/constraint";
import type { NodeRecord, PlacementRules } from "@/lib/model/records";
import type { Taint, Toleration } from "@/lib/model/taints";

const BUILT_IN = new Map<string, "name" | "nodeType" | "faultDomain" | "upgradeDomain">([
  ["NodeName", "name"],
  ["NodeType", "nodeType"],
  ["FaultDomain", "faultDomain"],
  ["UpgradeDomain", "upgradeDomain"],
]);

/** The levels of `fd:/dc1/r2` are `dc1` and `r2`. */
export function faultLevelsOf({ faultDomain = "" }: NodeRecord): string[] {
  return faultDomain.replace(/^fd:/i, "").split("/").filter(Boolean);
}

/** As Mesos divides a fault domain. One of a single level is a zone. */
export function regionAndZoneOf(node: NodeRecord): { region?: string; zone?: string } {
  const [top, ...rest] = faultLevelsOf(node);
  return rest.length > 0 ? { region: top, zone: rest.join("/") } : { zone: top };
}

export function propertyOf(node: NodeRecord, property: string): string | undefined {
  const field = BUILT_IN.get(property);
  const label = Object.hasOwn(node.labels, property) ? node.labels[property] : undefined;
  if (property === "@region") return label ?? regionAndZoneOf(node).region;
  if (property === "@zone") return label ?? regionAndZoneOf(node).zone;
  return (field && node[field]) ?? label;
}

function numberIn(text: string): number | undefined {
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined;
}

/** Case counts, but for the scheme of a URI such as `fd:/dc1`. */
function comparable(text: string): string {
  return text.replace(/^[a-z][a-z\d+.-]*(?=:\/)/i, (scheme) => scheme.toLowerCase());
}

/** Undefined is an error, which rejects the node whatever the rest of the expression says. */
type Verdict = boolean | undefined;

function comparer(comparison: Comparison, literal: string): (value: string) => Verdict {
  const [text, number] = [comparable(literal), numberIn(literal)];
  const ordered =
    (holds: (value: number, bound: number) => boolean) =>
    (value: string): Verdict => {
      const own = numberIn(value);
      return own === undefined || number === undefined ? undefined : holds(own, number);
    };
  const sameNumber = ordered((value, bound) => value === bound);
  const equals = (value: string): boolean =>
    value === literal || (sameNumber(value) ?? comparable(value) === text);
  const comparers: Record<Comparison, (value: string) => Verdict> = {
    "==": equals,
    "!=": (value) => !equals(value),
    ">": ordered((value, bound) => value > bound),
    ">=": ordered((value, bound) => value >= bound),
    "<": ordered((value, bound) => value < bound),
    "<=": ordered((value, bound) => value <= bound),
    "^": (value) => comparable(value).startsWith(text),
    "!^": (value) => !comparable(value).startsWith(text),
  };
  return comparers[comparison];
}

type Test = (node: NodeRecord) => Verdict;

function compile(expression: Expression): Test {
  if (expression.kind === "test") {
    const compare = comparer(expression.comparison, expression.literal);
    return (node) => {
      const value = propertyOf(node, expression.property);
      return value === undefined ? undefined : compare(value);
    };
  }
  if (expression.kind === "member") {
    const [values, past] = [expression.values && new Set(expression.values), expression.past];
    return (node) => {
      const value = propertyOf(node, expression.property);
      if (value === undefined || !past) return value !== undefined && (values?.has(value) ?? true);
      const [[side, bound], own] = [past, integerIn(value)];
      return own !== undefined && (side === "gt" ? own > bound : own < bound);
    };
  }
  if (expression.kind === "not") {
    const operand = compile(expression.operand);
    return (node) => {
      const verdict = operand(node);
      return verdict === undefined ? undefined : !verdict;
    };
  }
  const operands = expression.operands.map(compile);
  return (node) => {
    const verdicts = operands.map((operand) => operand(node));
    if (verdicts.includes(undefined)) return undefined;
    return expression.kind === "and" ? !verdicts.includes(false) : verdicts.includes(true);
  };
}

const tests = new WeakMap<PlacementRules, Test>();

export function meetsConstraint(rules: PlacementRules, node: NodeRecord): boolean {
  if (rules.constraint === undefined) return true;
  let test = tests.get(rules);
  if (!test) {
    const parsed = parseConstraint(rules.constraint);
    test = parsed.ok && parsed.value ? compile(parsed.value) : () => parsed.ok;
    tests.set(rules, test);
  }
  return test(node) === true;
}

export function tolerates(
  { key, operator, value = "", effect }: Toleration,
  taint: Taint,
): boolean {
  return (
    (key ?? taint.key) === taint.key &&
    (effect ?? taint.effect) === taint.effect &&
    (operator === "Exists" || value === (taint.value ?? ""))
  );
}

const NO_TAINTS: readonly Taint[] = [];

/** The node's taints that keep the work from starting there. `PreferNoSchedule` is never one. */
export function barringTaints(rules: PlacementRules, node: NodeRecord): readonly Taint[] {
  return (
    node.taints?.filter(
      (taint) =>
        taint.effect !== "PreferNoSchedule" &&
        !rules.tolerations?.some((toleration) => tolerates(toleration, taint)),
    ) ?? NO_TAINTS
  );
}

/** Whatever the node's state and room. */
export function mayStartOn(rules: PlacementRules, node: NodeRecord): boolean {
  return barringTaints(rules, node).length === 0 && meetsConstraint(rules, node);
}

/** A `NoSchedule` taint has nothing against what already runs. */
export function mayStayOn(rules: PlacementRules, node: NodeRecord): boolean {
  return (
    barringTaints(rules, node).every(({ effect }) => effect !== "NoExecute") &&
    meetsConstraint(rules, node)
  );
}

/** Equal for rules that allow the same nodes. */
export function eligibilityKeyOf({ constraint, tolerations }: PlacementRules): string {
  if (constraint === undefined && tolerations === undefined) return "";
  const tolerated = tolerations?.map((one) => [one.key, one.operator, one.value, one.effect]);
  return JSON.stringify([constraint, tolerated]);
}
