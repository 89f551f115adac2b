/** Where a task may go, room aside: constraints, taints and domains. */
import { type Expression, parseConstraint } from "@/lib/model/constraint";
import { activeNodes } from "./totals";
import type { Node, Task, Workload, World } from "./world";

/** Throws where the expression has no answer. */
function holds(expression: Expression, node: Node): boolean {
  if (expression.kind === "not") return !holds(expression.operand, node);
  if (expression.kind === "member") {
    const value = node.labels[expression.property];
    return value !== undefined && (!expression.values || expression.values.includes(value));
  }
  if (expression.kind !== "test") {
    const answers = expression.operands.map((operand) => holds(operand, node));
    return expression.kind === "and" ? answers.every(Boolean) : answers.some(Boolean);
  }
  const { property, comparison, literal } = expression;
  const value = { NodeName: node.name, NodeType: node.nodeType, ...node.labels }[property];
  if (value === undefined) throw new Error("no such property");
  if (comparison === "==") return value === literal;
  if (comparison === "!=") return value !== literal;
  if (comparison !== ">=" || Number.isNaN(Number(value))) throw new Error("cannot be ordered");
  return Number(value) >= Number(literal);
}

function matches({ constraint = "" }: Workload, node: Node) {
  const parsed = parseConstraint(constraint);
  try {
    return parsed.ok && (!parsed.value || holds(parsed.value, node));
  } catch {
    return false;
  }
}

const isAllowed = (workload: Workload, node: Node, effects: string[]) =>
  matches(workload, node) &&
  node.taints
    .filter(({ effect }) => effects.includes(effect))
    .every((taint) =>
      workload.tolerations.some(
        ({ key, operator, value, effect }) =>
          [undefined, taint.key].includes(key) &&
          [undefined, taint.effect].includes(effect) &&
          (operator === "Exists" || value === taint.value),
      ),
    );

export const mayStart = (workload: Workload, node: Node) =>
  isAllowed(workload, node, ["NoSchedule", "NoExecute"]);

export const mayStay = (workload: Workload, node: Node) => isAllowed(workload, node, ["NoExecute"]);

type Division = (node: Node) => string | undefined;

/** Fault domains here have at most two levels. */
const FAULT_LEVELS: Division[] = [
  (node) => node.faultDomain?.split("/")[0],
  (node) => node.faultDomain,
];
const UPGRADE_DOMAINS: Division = (node) => node.upgradeDomain;

/** The rules that the task would break by starting on the node. */
export function rulesBroken(world: World, task: Task, node: Node) {
  const { workload } = task;
  const { apart, spread, partitions, replicas } = workload;
  if (replicas === "everyNode" || (!apart && spread.length === 0))
    return { hard: false, soft: false };
  const taken = world.tasks
    .filter((other) => other !== task && other.workload === workload)
    .filter(({ index }) => index % partitions === task.index % partitions)
    .flatMap((other) => world.nodes.filter(({ name }) => name === other.node));
  const usable = activeNodes(world).filter((one) => mayStart(workload, one));
  const isUnspread = spread.some(({ by, most }) => {
    const beside = ({ labels }: Node) =>
      taken.filter((one) => one.labels[by] === labels[by]).length;
    if (node.labels[by] === undefined) return false;
    if (most !== undefined) return beside(node) >= most;
    return usable.some((one) => one.labels[by] !== undefined && beside(one) < beside(node));
  });
  if (isUnspread || !apart) return { hard: isUnspread, soft: false };
  if (apart === "nodes") return { hard: taken.includes(node), soft: false };

  const target = replicas / partitions;
  const domains = (divide: Division) => [...new Set(usable.flatMap((one) => divide(one) ?? []))];
  const faults = FAULT_LEVELS.map((level) => domains(level).length).find((n) => n > 1) ?? 1;
  const upgrades = domains(UPGRADE_DOMAINS).length || 1;
  const adaptsToQuorum =
    target % faults === 0 && target % upgrades === 0 && usable.length <= faults * upgrades;

  const breaks = (divide: Division, rule: string) => {
    const all = domains(divide);
    if (all.length < 2 || divide(node) === undefined) return false;
    const count = (domain?: string) => taken.filter((one) => divide(one) === domain).length;
    if (rule === "maxDifference" || (rule === "adaptive" && !adaptsToQuorum)) {
      return all.some((domain) => count(divide(node)) + 1 - count(domain) > 1);
    }
    const majority = Math.floor(target / 2) + 1;
    const most = Math.max(1, target - majority);
    return count(divide(node)) >= (most * all.length >= target ? most : most + 1);
  };
  const { faultDomainRule, upgradeDomainRule } = world.settings;
  return {
    hard: taken.includes(node) || FAULT_LEVELS.some((level) => breaks(level, faultDomainRule)),
    soft: breaks(UPGRADE_DOMAINS, upgradeDomainRule),
  };
}
