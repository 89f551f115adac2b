/** What a platform has reported, as it is stored. */
import { z } from "zod";
import { labelsField, nameField, resourceNameField, textField } from "@/lib/model/fields";
import {
  BINDINGS,
  type LimitRule,
  type Measured,
  type Namespace,
  type NamespaceQuota,
  type QuotaEntry,
  SCOPE_OPERATORS,
  type Scope,
  SIDES,
  type Traits,
} from "@/lib/model/reported";
import { amounts, byResource, type Shape, whole } from "./stored";

const texts = z.array(textField).readonly();

export const traitsSchema = z.strictObject({
  partialLimits: amounts.optional(),
  bound: z.enum(BINDINGS).optional(),
  gates: texts.optional(),
  unmodelled: texts.optional(),
  scopes: labelsField.optional(),
} satisfies Shape<Traits>);

const use = { used: byResource(whole), requests: byResource(whole), limits: byResource(whole) };

export const measuredSchema = z.strictObject({
  tasks: whole.min(1),
  ...use,
  containers: z.array(z.strictObject({ name: nameField, ...use })).readonly(),
} satisfies Shape<Measured>);

const scopeSchema = z.strictObject({
  name: nameField,
  operator: z.enum(SCOPE_OPERATORS),
  values: texts,
} satisfies Shape<Scope>);

const entrySchema = z.strictObject({
  key: textField,
  resource: resourceNameField,
  side: z.enum(SIDES).optional(),
  hard: z.number().min(0),
  written: nameField,
  used: z.number().min(0).optional(),
} satisfies Shape<QuotaEntry>);

export const quotaSchema = z.strictObject({
  name: nameField,
  scopes: z.array(scopeSchema).readonly(),
  entries: z.array(entrySchema).readonly(),
} satisfies Shape<NamespaceQuota>);

export const limitRuleSchema = z.strictObject({
  range: nameField,
  type: nameField,
  min: labelsField,
  max: labelsField,
  default: labelsField,
  defaultRequest: labelsField,
  maxLimitRequestRatio: labelsField,
} satisfies Shape<LimitRule>);

export const namespaceSchema = z.strictObject({
  name: nameField,
  quotas: z.array(quotaSchema).readonly(),
  limitRules: z.array(limitRuleSchema).readonly(),
} satisfies Shape<Namespace>);
