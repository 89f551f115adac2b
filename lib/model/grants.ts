/** Who may do what. docs/access.md has the rules, and `lib/access` applies them. */
import { z } from "zod";
import { clusterIdField, roleField } from "./fields";
import { LIMITS } from "./limits";

const LEVELS = ["viewer", "lead", "operator"] as const;
export type Level = (typeof LEVELS)[number];

export const grantSchema = z
  .strictObject({
    cluster: clusterIdField,
    role: roleField.optional().describe("Its subtree. By default the whole cluster."),
    level: z.enum(LEVELS),
  })
  .refine(({ role, level }) => role === undefined || level !== "operator", {
    path: ["role"],
    message: "An operator has the whole cluster. For one role, grant lead",
  })
  .meta({ id: "Grant" });
export type Grant = z.output<typeof grantSchema>;

export const grantsField = z
  .array(grantSchema)
  .max(LIMITS.grants, `Past the limit of ${LIMITS.grants} grants`);

export const leadViewSchema = z
  .strictObject({ cluster: clusterIdField, role: roleField })
  .meta({ id: "LeadView" });
export type LeadView = z.output<typeof leadViewSchema>;

export interface Powers {
  readonly admin: boolean;
  readonly grants: readonly Grant[];
}

export type HolderKind = "person" | "group" | "token";

/** What is stored of someone who holds grants. A group's id is its name at the provider. */
export interface Holder extends Powers {
  readonly kind: HolderKind;
  readonly id: string;
  /** A token's. Only the hash of its secret is kept. */
  readonly token?: {
    readonly name: string;
    readonly hash: string;
    readonly createdAt: number;
    readonly expiresAt?: number;
  };
}

/** Whoever makes a request. With sign-in off, that is the one trusted operator. */
export interface Caller extends Powers {
  readonly kind: "trusted" | "person" | "token";
  readonly id: string;
  readonly name: string;
  readonly email?: string;
  /** Set for an operator who has put their own powers aside for those of this role's lead. */
  readonly view?: LeadView;
}
