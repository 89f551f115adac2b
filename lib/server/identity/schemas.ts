import { z } from "zod";
import { nameField, timeField } from "@/lib/model/fields";
import { grantsField } from "@/lib/model/grants";
import { ADMIN_TOKEN } from "./tokens";

export const PASSWORD_LENGTHS = { least: 12, most: 128 } as const;

const { least, most } = PASSWORD_LENGTHS;
const newPassword = z
  .string()
  .min(least, `A password has at least ${least} characters`)
  .max(most, `A password has at most ${most} characters`);
const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email("This is not an email address"));

export const powersSchema = z.strictObject({
  admin: z.boolean().default(false),
  grants: grantsField.default([]),
});

export const personBodySchema = powersSchema.extend({
  name: nameField,
  email,
  password: newPassword
    .optional()
    .describe("Left out, it stays as it is. Someone with none signs in through the provider."),
});

export const tokenBodySchema = powersSchema.extend({
  name: nameField
    .refine((name) => name !== ADMIN_TOKEN.name, "That is the admin token's name")
    .describe("In the audit trail, and its principal for Mesos's calls."),
  expiresAt: timeField.optional(),
});

export const credentialsSchema = z.strictObject({ email, password: z.string().max(most) });

export const passwordChangeSchema = z.strictObject({
  current: z.string().max(most),
  password: newPassword,
});
