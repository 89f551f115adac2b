/** What the sentence, the charts and the table have in common. */
import { formatNumber } from "@/lib/model/format";
import { formatSpan, SECOND } from "@/lib/model/spans";
import type { ReplayResult, RoleTrialItem } from "@/lib/views/api/replay";

/** Null is the wait of a task that never starts. */
export function spanText(seconds: number | null): string {
  return seconds === null ? "never" : formatSpan(seconds * SECOND);
}

/** By position. The policies differ in their dashes as well as their colour. */
export const POLICY_LOOKS = [
  { colour: "var(--color-muted)", dashes: "6 4" },
  { colour: "var(--color-accent)", dashes: undefined },
] as const;

export function lookOf(policy: number): (typeof POLICY_LOOKS)[number] {
  return POLICY_LOOKS[policy === 0 ? 0 : 1];
}

export interface RoleResult {
  readonly role: string;
  /** One for each policy. */
  readonly trials: readonly RoleTrialItem[];
}

export function rolesOf({ policies }: ReplayResult): RoleResult[] {
  return (policies[0]?.roles ?? []).map(({ role }, at) => ({
    role,
    trials: policies.flatMap(({ roles }) => roles[at] ?? []),
  }));
}

/** A wait without end ranks after any other. */
export function rankOf(wait: number | null | undefined): number {
  return wait ?? Number.MAX_SAFE_INTEGER;
}

const ROLES_CHARTED = 6;

/** Those that wait longest, from the soonest served of them to the last. */
export function chartedRoles(result: ReplayResult): RoleResult[] {
  const worst = ({ trials }: RoleResult): number =>
    Math.max(...trials.map(({ waitP95 }) => rankOf(waitP95)));
  return rolesOf(result)
    .sort((one, two) => worst(one) - worst(two))
    .slice(-ROLES_CHARTED);
}

const AXIS_UNITS = [
  { name: "d", seconds: 86_400 },
  { name: "h", seconds: 3_600 },
  { name: "min", seconds: 60 },
];

/** The unit in which an axis up to so many seconds reads best. */
export function axisUnit(most: number): { name: string; seconds: number } {
  return AXIS_UNITS.find(({ seconds }) => most >= 2.5 * seconds) ?? { name: "s", seconds: 1 };
}

/** On a large cluster a whole role may hold a fraction of a percent. */
export function percentText(fraction: number): string {
  return `${formatNumber(Number((100 * fraction).toPrecision(fraction < 0.1 ? 2 : 3)), 6)}%`;
}
