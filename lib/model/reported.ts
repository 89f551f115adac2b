/** What a platform says of its work and its tenants, beyond what our own commands can set. */
import type { Amounts } from "./amounts";
import { isBytes } from "./resources";

/** What every pod takes one of, and a node has only so many of. */
export const PODS = "pods";
export const ONE_POD: Amounts = { [PODS]: 1_000 };

/** The kubelet's default. */
export const PODS_PER_NODE: Amounts = { [PODS]: 110_000 };

export const BINDINGS = ["daemon", "static", "leaving"] as const;

/** Work that has these has its platform's own totals as its amounts. Putting it anew drops them. */
export interface Traits {
  /** Where it is uncapped, the limits that parts of it have. They count in a node's sum. */
  readonly partialLimits?: Amounts;
  /** It never moves, and ends with its node. A daemon also starts on each new node. */
  readonly bound?: (typeof BINDINGS)[number];
  /** The gates by which its platform holds it back. It is never placed. */
  readonly gates?: readonly string[];
  /** What else bears on where it may run, such as "pod anti-affinity". */
  readonly unmodelled?: readonly string[];
  /** The quota scopes that it is in, with its value for each: "" for one that has none. */
  readonly scopes?: Readonly<Record<string, string>>;
}

/** Sums over the same tasks. `limits` has only the resources in which each of them is capped. */
export interface Use {
  readonly used: Amounts;
  readonly requests: Amounts;
  readonly limits: Amounts;
}

/** Of those of a workload's tasks that have a sample. */
export interface Measured extends Use {
  readonly tasks: number;
  readonly containers: readonly (Use & { readonly name: string })[];
}

export const SCOPE_OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist"] as const;

export interface Scope {
  readonly name: string;
  readonly operator: (typeof SCOPE_OPERATORS)[number];
  readonly values: readonly string[];
}

export const SIDES = ["requests", "limits"] as const;
type Side = (typeof SIDES)[number];

/** One key of a ResourceQuota, in the stored units of `resource`. */
export interface QuotaEntry {
  readonly key: string;
  readonly resource: string;
  /** Which of a pod's amounts it counts. Unset if it counts other things than pods. */
  readonly side?: Side;
  readonly hard: number;
  /** `hard` as the quota has it. */
  readonly written: string;
  readonly used?: number;
}

export interface NamespaceQuota {
  readonly name: string;
  readonly scopes: readonly Scope[];
  readonly entries: readonly QuotaEntry[];
}

/** One item of a LimitRange, with its quantities as Kubernetes writes them. */
export interface LimitRule {
  readonly range: string;
  readonly type: string;
  readonly min: Readonly<Record<string, string>>;
  readonly max: Readonly<Record<string, string>>;
  readonly default: Readonly<Record<string, string>>;
  readonly defaultRequest: Readonly<Record<string, string>>;
  readonly maxLimitRequestRatio: Readonly<Record<string, string>>;
}

/** The Kubernetes namespace that a role stands for. */
export interface Namespace {
  readonly name: string;
  readonly quotas: readonly NamespaceQuota[];
  readonly limitRules: readonly LimitRule[];
}

/** Whether a role's own limit can stand for the entry. `count/pods` counts finished pods too. */
export function isRoleLimit({ scopes }: NamespaceQuota, { key, side }: QuotaEntry): boolean {
  return scopes.length === 0 && side === "requests" && !key.startsWith("count/");
}

/**
 * How far a comparison of so many of a platform's figures can be off. Bytes are rounded to our
 * units figure by figure, so five pods of 200M seem to pass a quota of 1G.
 */
export function roundingIn(resource: string, figures: number): number {
  return isBytes(resource) ? figures / 2 : 0;
}

export function appliesTo({ scopes }: NamespaceQuota, traits: Traits | undefined): boolean {
  return scopes.every(({ name, operator, values }) => {
    const own = new Map(Object.entries(traits?.scopes ?? {}));
    if (name.startsWith("Not")) return !own.has(name.slice("Not".length));
    const value = own.get(name);
    const holds = value !== undefined && (!operator.endsWith("In") || values.includes(value));
    return holds === (operator === "In" || operator === "Exists");
  });
}

export function describeScopes(scopes: readonly Scope[]): string {
  const words = { In: "in", NotIn: "not in" };
  return scopes
    .map(({ name, operator, values }) =>
      operator === "In" || operator === "NotIn"
        ? `${name} ${words[operator]} (${values.join(", ")})`
        : `${operator === "Exists" ? "" : "no "}${name}`,
    )
    .join(", ");
}

/** A connector sends at least this often while it follows its cluster. */
export const HEARTBEAT_MS = 30_000;
export const STALE_AFTER_MS = 3 * HEARTBEAT_MS;

export const DUMP_COMMAND =
  "kubectl get nodes,pods,resourcequotas,namespaces,limitranges -A -o json";
