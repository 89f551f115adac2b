/** What a caller's grants come to in one cluster. */
import type { Caller, Powers } from "@/lib/model/grants";
import { Refusal } from "@/lib/model/refusal";
import { parentOf, ROOT_ROLE } from "@/lib/model/role-path";
import { covers, isWhole, type Sight, sightOver, WHOLE_SIGHT } from "@/lib/model/sight";

export interface Access {
  readonly isAdmin: boolean;
  readonly isOperator: boolean;
  readonly sight: Sight;
  /** The subtrees in which it may act as a lead. */
  readonly leads: Sight;
}

export const TRUSTED: Caller = {
  kind: "trusted",
  id: "operator",
  name: "operator",
  admin: true,
  grants: [],
};

export function accessTo({ admin, grants }: Powers, cluster: string): Access {
  const here = grants.filter((grant) => grant.cluster === cluster);
  if (admin || here.some(({ level }) => level === "operator")) {
    return { isAdmin: admin, isOperator: true, sight: WHOLE_SIGHT, leads: WHOLE_SIGHT };
  }
  const over = (some: typeof here): Sight => sightOver(some.map(({ role = ROOT_ROLE }) => role));
  return {
    isAdmin: false,
    isOperator: false,
    sight: over(here),
    leads: over(here.filter(({ level }) => level === "lead")),
  };
}

const NEEDS = {
  read: [({ sight }) => sight.length > 0, "a grant on this cluster"],
  whole: [
    ({ sight }) => isWhole(sight),
    "a grant on the whole cluster, as it shows every team's work",
  ],
  lead: [({ leads }) => leads.length > 0, "a lead's grant or an operator's"],
  operator: [({ isOperator }) => isOperator, "an operator's grant"],
  admin: [({ isAdmin }) => isAdmin, "an administrator"],
} as const satisfies Record<string, readonly [(access: Access) => boolean, string]>;

export type Need = keyof typeof NEEDS;

export function meets(access: Access, need: Need): boolean {
  return NEEDS[need][0](access);
}

export function requireNeed(access: Access, need: Need): Access {
  if (meets(access, need)) return access;
  throw new Refusal("forbidden", `This needs ${NEEDS[need][1]}.`);
}

export function requireAdmin(powers: Powers): void {
  requireNeed(accessTo(powers, ""), "admin");
}

/** A lead divides what the role has, and so sets the quotas and weights only of those below it. */
export function mayDivide({ leads }: Access, role: string): boolean {
  return covers(leads, parentOf(role));
}

/** As the audit trail has it. A name alone would let a token pass for a person. */
export function actorOf({ kind, name, email }: Caller): string {
  return kind === "token" ? `token ${name}` : email ? `${name} <${email}>` : name;
}
