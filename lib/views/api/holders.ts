/** People, groups and tokens as the API gives them. */
import { z } from "zod";
import { grantSchema, type Holder, leadViewSchema } from "@/lib/model/grants";
import { isoTime } from "../listing";

const powers = z.object({ admin: z.boolean(), grants: z.array(grantSchema).readonly() });

export const callerSchema = powers
  .extend({
    kind: z.enum(["trusted", "person", "token"]),
    id: z.string(),
    name: z.string(),
    email: z.string().optional(),
    view: leadViewSchema.optional().describe("Set while viewing a cluster as a lead."),
  })
  .meta({ id: "Caller" });

export const personSchema = powers
  .extend({
    id: z.string(),
    name: z.string(),
    email: z.string(),
    hasPassword: z.boolean(),
    groups: z
      .array(z.string())
      .describe("From the provider. Their grants are added to the person's own."),
  })
  .meta({ id: "Person" });
export type PersonItem = z.output<typeof personSchema>;

export const groupSchema = powers
  .extend({ id: z.string().describe("Its name at the provider.") })
  .meta({ id: "Group" });
export type GroupItem = z.output<typeof groupSchema>;

export const tokenSchema = powers
  .extend({
    id: z.string(),
    name: z.string(),
    createdAt: z.iso.datetime(),
    expiresAt: z.iso.datetime().optional(),
  })
  .meta({ id: "Token" });
export type TokenItem = z.output<typeof tokenSchema>;

export function groupItem({ id, admin, grants }: Holder): GroupItem {
  return { id, admin, grants };
}

export function tokenItem(holder: Holder): TokenItem {
  const { name = "", createdAt = 0, expiresAt } = holder.token ?? {};
  return {
    ...groupItem(holder),
    name,
    createdAt: new Date(createdAt).toISOString(),
    expiresAt: isoTime(expiresAt),
  };
}
