/** A reservation's identity is its stack of claims: those that it refines, then its own. */
import { compareText } from "./order";
import type { Claim, ReservationRecord } from "./records";
import { isWithin } from "./role-path";

export function claimOf({ role, kind, labels, principal }: Claim): Claim {
  return { role, kind, labels, ...(principal !== undefined && { principal }) };
}

export function stackOf(record: Claim & Pick<ReservationRecord, "refines">): Claim[] {
  return [...(record.refines ?? []), claimOf(record)];
}

/** Equal for equal stacks, whatever the order of their labels. */
export function stackKey(stack: readonly Claim[]): string {
  return JSON.stringify(
    stack.map(({ role, kind, labels, principal }) => [
      role,
      kind,
      principal,
      Object.entries(labels).sort(([one], [two]) => compareText(one, two)),
    ]),
  );
}

export function stackProblem(stack: readonly Claim[]): string | undefined {
  for (const [at, { role, kind }] of stack.entries()) {
    const beneath = stack[at - 1]?.role;
    if (beneath === undefined) continue;
    if (role === beneath || !isWithin(role, beneath)) {
      return `What is reserved for ${beneath} can be refined only to a role below it, which ${role} is not`;
    }
    if (kind === "static") return "A refinement cannot be static";
  }
  return undefined;
}
