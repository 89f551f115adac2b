/** Quotas and weights: `/roles`, `/quota`, `/weights`, and the v1 calls that give the same. */
import { z } from "zod";
import type { Amounts } from "@/lib/model/amounts";
import { roleField, weightField } from "@/lib/model/fields";
import { resourceNoun } from "@/lib/model/resources";
import type { RoleRecord } from "@/lib/model/records";
import type { Steps } from "@/lib/model/steps";
import { type JsonDocument, membersOf, readEach } from "../documents";
import { resourceList, sumOf } from "./common";
import { flat, flatWithZeros } from "./flat";
import { double, message } from "./protobuf";
import type { Policy, Reported } from "./reported";

const weight = double.pipe(weightField);

const quotaAmounts = flatWithZeros.transform(({ resources, skipped }, context): Amounts => {
  if (skipped[0]) context.addIssue(`A quota on "${skipped[0]}" cannot be held here`);
  return resources;
});

/** Before Mesos 1.9 a quota was one set of amounts, with zeros for what it did not name. */
function bothAlike(amounts: Amounts): Policy["quota"] {
  const named = Object.fromEntries(Object.entries(amounts).filter(([, amount]) => amount > 0));
  return { guarantee: named, limit: named };
}

const roleSchema = message({
  name: roleField,
  weight: weight.default(1),
  allocated: flat.optional(),
  quota: message({
    guarantee: quotaAmounts.default({}),
    limit: quotaAmounts.optional(),
  }).optional(),
}).transform(({ name, quota, ...role }): Policy => {
  const { guarantee = {}, limit } = quota ?? {};
  return {
    role: name,
    weight: role.weight === 1 ? undefined : role.weight,
    quota: quota && (limit ? { guarantee, limit } : bothAlike(guarantee)),
    allocated: role.allocated?.resources,
  };
});

const infoSchema = message({ role: roleField, guarantee: resourceList }).transform(
  ({ role, guarantee }): Policy => ({ role, quota: bothAlike(sumOf(guarantee).resources) }),
);

const scalarMap = z
  .record(
    z.string(),
    message({ value: z.unknown() }).transform(({ value }) => value),
  )
  .default({})
  .pipe(quotaAmounts);

const configSchema = message({
  role: roleField,
  guarantees: scalarMap,
  limits: scalarMap,
}).transform(({ role, guarantees, limits }): Policy => ({
  role,
  quota: { guarantee: guarantees, limit: limits },
}));

const weightSchema = message({ role: roleField, weight });

export function* readRoles({ file, report, value }: JsonDocument): Steps<Reported> {
  const policies = yield* readEach(roleSchema, membersOf(value).roles, "roles", report);
  return { file, report, kind: "/roles", policies };
}

export function* readQuotas({ file, report, value }: JsonDocument): Steps<Reported> {
  const { infos, configs } = membersOf(value);
  const policies = configs
    ? yield* readEach(configSchema, configs, "configs", report)
    : yield* readEach(infoSchema, infos, "infos", report);
  return { file, report, kind: "/quota", policies };
}

export function* readWeights({ file, report, value }: JsonDocument): Steps<Reported> {
  return {
    file,
    report,
    kind: "/weights",
    policies: yield* readEach(weightSchema, value, "", report),
  };
}

/** The kinds of file that give each, the preferred first. */
export const WEIGHT_FILES = ["/weights", "/roles", "GET_ROLES"];
export const QUOTA_FILES = ["/quota", "/roles"];

/** Each kind of file speaks for the whole of what it covers, and the rest of `existing` stays. */
export function rolesOf(files: readonly Reported[], existing: readonly RoleRecord[]): RoleRecord[] {
  const fileOf = (...kinds: string[]): Reported | undefined =>
    kinds.map((kind) => files.find((one) => one.kind === kind)).find(Boolean);
  const [weighed, limited] = [fileOf(...WEIGHT_FILES), fileOf(...QUOTA_FILES)];
  const weights = new Map(
    weighed?.policies?.map((one) => [one.role, one.weight]) ??
      existing.map((one) => [one.path, one.weight]),
  );
  const quotas = new Map(
    limited?.policies?.map(({ role, quota }) => [role, quota]) ??
      existing.map((one) => [one.path, one.quotas.at(-1)]),
  );
  return [...new Set([...weights.keys(), ...quotas.keys()])].flatMap((path): RoleRecord[] => {
    const [given, quota] = [weights.get(path), quotas.get(path)];
    const { guarantee = {}, limit = {} } = quota ?? {};
    for (const [resource, amount] of Object.entries(guarantee)) {
      if (amount <= (limit[resource] ?? Infinity)) continue;
      limited?.report.error(
        `The ${resourceNoun(resource)} guarantee of ${path} is above its limit`,
      );
    }
    const stack = Object.keys({ ...guarantee, ...limit }).length > 0 ? [{ guarantee, limit }] : [];
    if (given === undefined) return stack.length > 0 ? [{ path, quotas: stack }] : [];
    return [{ path, weight: given, quotas: stack }];
  });
}
